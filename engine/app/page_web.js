// What main_web.c and playtest_web.c ask of the page. packaging/page.js does the work.
mergeInto(LibraryManager.library, {
  page_started: function (player) {
    Page.started(function () { _page_on_save_recording(player); });
  },

  page_ended: function (hasStarted) {
    Page.ended(hasStarted);
  },

  page_download: function (name, data, size) {
    Page.download(UTF8ToString(name), HEAPU8.slice(data, data + size));
  },
});
