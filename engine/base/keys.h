// The names of keys, mouse buttons and pad controls. Keys are named by their position on a US
// keyboard. Recordings store these numbers, so new ones go at the end of their list.
#pragma once

// clang-format off
#define KEY_LIST(ENTRY) \
    ENTRY(A, "a") ENTRY(B, "b") ENTRY(C, "c") ENTRY(D, "d") ENTRY(E, "e") ENTRY(F, "f") \
    ENTRY(G, "g") ENTRY(H, "h") ENTRY(I, "i") ENTRY(J, "j") ENTRY(K, "k") ENTRY(L, "l") \
    ENTRY(M, "m") ENTRY(N, "n") ENTRY(O, "o") ENTRY(P, "p") ENTRY(Q, "q") ENTRY(R, "r") \
    ENTRY(S, "s") ENTRY(T, "t") ENTRY(U, "u") ENTRY(V, "v") ENTRY(W, "w") ENTRY(X, "x") \
    ENTRY(Y, "y") ENTRY(Z, "z") ENTRY(0, "0") ENTRY(1, "1") ENTRY(2, "2") ENTRY(3, "3") \
    ENTRY(4, "4") ENTRY(5, "5") ENTRY(6, "6") ENTRY(7, "7") ENTRY(8, "8") ENTRY(9, "9") \
    ENTRY(SPACE, "space") ENTRY(ENTER, "enter") ENTRY(ESCAPE, "escape") ENTRY(TAB, "tab") \
    ENTRY(BACKSPACE, "backspace") ENTRY(INSERT, "insert") ENTRY(DELETE, "delete") \
    ENTRY(HOME, "home") ENTRY(END, "end") ENTRY(PAGE_UP, "page_up") \
    ENTRY(PAGE_DOWN, "page_down") ENTRY(LEFT, "left") ENTRY(RIGHT, "right") ENTRY(UP, "up") \
    ENTRY(DOWN, "down") ENTRY(MINUS, "minus") ENTRY(EQUAL, "equal") \
    ENTRY(LEFT_BRACKET, "left_bracket") ENTRY(RIGHT_BRACKET, "right_bracket") \
    ENTRY(BACKSLASH, "backslash") ENTRY(SEMICOLON, "semicolon") ENTRY(APOSTROPHE, "apostrophe") \
    ENTRY(GRAVE_ACCENT, "grave") ENTRY(COMMA, "comma") ENTRY(PERIOD, "period") \
    ENTRY(SLASH, "slash") ENTRY(CAPS_LOCK, "caps_lock") ENTRY(MENU, "menu") \
    ENTRY(PAUSE, "pause") ENTRY(LEFT_SHIFT, "left_shift") ENTRY(RIGHT_SHIFT, "right_shift") \
    ENTRY(LEFT_CONTROL, "left_ctrl") ENTRY(RIGHT_CONTROL, "right_ctrl") \
    ENTRY(LEFT_ALT, "left_alt") ENTRY(RIGHT_ALT, "right_alt") ENTRY(LEFT_SUPER, "left_super") \
    ENTRY(RIGHT_SUPER, "right_super") ENTRY(F1, "f1") ENTRY(F2, "f2") ENTRY(F3, "f3") \
    ENTRY(F4, "f4") ENTRY(F5, "f5") ENTRY(F6, "f6") ENTRY(F7, "f7") ENTRY(F8, "f8") \
    ENTRY(F9, "f9") ENTRY(F10, "f10") ENTRY(F11, "f11") ENTRY(F12, "f12") ENTRY(KP_0, "num_0") \
    ENTRY(KP_1, "num_1") ENTRY(KP_2, "num_2") ENTRY(KP_3, "num_3") ENTRY(KP_4, "num_4") \
    ENTRY(KP_5, "num_5") ENTRY(KP_6, "num_6") ENTRY(KP_7, "num_7") ENTRY(KP_8, "num_8") \
    ENTRY(KP_9, "num_9") ENTRY(KP_DECIMAL, "num_period") ENTRY(KP_DIVIDE, "num_divide") \
    ENTRY(KP_MULTIPLY, "num_multiply") ENTRY(KP_SUBTRACT, "num_minus") ENTRY(KP_ADD, "num_plus") \
    ENTRY(KP_ENTER, "num_enter")

// mouse1 is the left button, mouse2 the right and mouse3 the middle.
#define MOUSE_LIST(ENTRY) \
    ENTRY(MOUSE1, "mouse1") ENTRY(MOUSE2, "mouse2") ENTRY(MOUSE3, "mouse3")

// The triggers are axes too; as buttons they are down past half way.
#define PAD_BUTTON_LIST(ENTRY) \
    ENTRY(PAD_A, "pad_a") ENTRY(PAD_B, "pad_b") ENTRY(PAD_X, "pad_x") ENTRY(PAD_Y, "pad_y") \
    ENTRY(PAD_LB, "pad_lb") ENTRY(PAD_RB, "pad_rb") ENTRY(PAD_BACK, "pad_back") \
    ENTRY(PAD_START, "pad_start") ENTRY(PAD_GUIDE, "pad_guide") ENTRY(PAD_LS, "pad_ls") \
    ENTRY(PAD_RS, "pad_rs") ENTRY(PAD_UP, "pad_up") ENTRY(PAD_RIGHT, "pad_right") \
    ENTRY(PAD_DOWN, "pad_down") ENTRY(PAD_LEFT, "pad_left") ENTRY(PAD_LT, "pad_lt") \
    ENTRY(PAD_RT, "pad_rt")

// Sticks run from -1 to 1 with y down, and triggers from 0 to 1.
#define AXIS_LIST(ENTRY) \
    ENTRY(LEFT_X, "left_x") ENTRY(LEFT_Y, "left_y") ENTRY(RIGHT_X, "right_x") \
    ENTRY(RIGHT_Y, "right_y") ENTRY(LEFT_TRIGGER, "left_trigger") \
    ENTRY(RIGHT_TRIGGER, "right_trigger")

#define KEY_ENUMERATOR(id, name) KEY_##id,
#define AXIS_ENUMERATOR(id, name) AXIS_##id,
typedef enum Key {
    KEY_NONE, KEY_LIST(KEY_ENUMERATOR)
    KEY_BEFORE_MOUSE = 159, MOUSE_LIST(KEY_ENUMERATOR)
    KEY_BEFORE_PAD = 191, PAD_BUTTON_LIST(KEY_ENUMERATOR)
    KEY_LIMIT = 256
} Key;
typedef enum Axis { AXIS_LIST(AXIS_ENUMERATOR) AXIS_COUNT } Axis;
// clang-format on

enum { PAD_COUNT = 4 };

// NULL for a number that names nothing.
const char *key_name(Key key);
const char *axis_name(Axis axis);
// KEY_NONE for an unknown name.
Key key_find(const char *name);
