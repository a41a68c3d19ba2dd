#include "render/batch/target.h"

void target_free(Target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    glDeleteRenderbuffers(1, &target->stencil);
    *target = (Target){0};
}

Surface target_prepare_plain(Target *target, int width, int height) {
    if (target->width != width || target->height != height) {
        target_free(target);
        *target = (Target){
            .texture = texture_create(width, height, NULL), .width = width, .height = height};

        glGenFramebuffers(1, &target->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture,
                               0);
    }

    return (Surface){.framebuffer = target->framebuffer, .box = {0, 0, width, height}};
}

Surface target_prepare(Target *target, int width, int height) {
    Surface surface = target_prepare_plain(target, width, height);
    if (!target->stencil) {
        glGenRenderbuffers(1, &target->stencil);
        glBindRenderbuffer(GL_RENDERBUFFER, target->stencil);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, width, height);

        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                  target->stencil);
    }
    return surface;
}

int target_largest_side(void) {
    GLint renderbuffer = 0;
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer);
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    return (int)fmin(fmin(texture_largest_side(), renderbuffer), fmin(viewport[0], viewport[1]));
}

bool target_is_usable(const Target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}
