// The functions of page.h. packaging/page.js does the work.
mergeInto(LibraryManager.library, {
  /**
   * @param {number} notice
   * @param {number} fromGallery
   */
  page_started: function (notice, fromGallery) {
    Page.started({
      restart: () => _page_on_restart(notice),
      saveRecording: () => _page_on_save_recording(notice),
      openGallery: fromGallery ? () => _page_on_gallery(notice) : null,
    });
  },

  /**
   * @param {number} aspect
   * @param {number} hasButtons
   * @param {number} readsTab
   */
  page_follow_game: function (aspect, hasButtons, readsTab) {
    Page.layOut(aspect, !!hasButtons);
    Module.ignoresTab = !readsTab;
  },

  page_playing: function () {
    Page.playing();
  },

  /** @param {number} error */
  page_stopped: function (error) {
    Page.stopped(UTF8ToString(error));
  },

  page_lost_graphics: function () {
    Page.lostGraphics();
  },

  /** @param {number} hasStarted */
  page_ended: function (hasStarted) {
    Page.ended(!!hasStarted);
  },

  /** @param {number} text */
  page_remark: function (text) {
    Page.remark(UTF8ToString(text));
  },

  /**
   * @param {number} name
   * @param {number} data
   * @param {number} size
   */
  page_download: function (name, data, size) {
    Page.download(UTF8ToString(name), HEAPU8.slice(data, data + size));
  },
});
