// The Web Audio half of device_web.c.
//
// A channel may have to wait, for its file to be decoded or for the click or key without which a
// browser plays nothing. It then joins in where the sound would have got to.
mergeInto(LibraryManager.library, {
  $Speaker: {
    MOST_SAMPLES: 64e6, // kept decoded
    GRACE: 0.15, // seconds of waiting after which the start of a sound is skipped
    GLIDE: 0.005, // seconds in which a level changes, so that it does not click
    context: null,
    output: null,
    sounds: null, // key to { buffer }, the least recently played first
    channels: [],

    add: function (key, buffer) {
      var sound = { buffer: buffer };
      var kept = 0;
      Array.from(Speaker.sounds).reverse().forEach(function (entry, age) {
        var old = entry[1].buffer;
        kept += old ? old.length * old.numberOfChannels : 0;
        if (kept > Speaker.MOST_SAMPLES || age > 512) Speaker.sounds.delete(entry[0]);
      });
      Speaker.sounds.set(key, sound);
      return sound;
    },

    join: function (channel) {
      var context = Speaker.context;
      if (!channel || channel.source || !channel.sound.buffer || context.state !== "running") return;
      var buffer = channel.sound.buffer;
      var waited = (performance.now() - channel.askedAt) / 1000;
      var offset = channel.offset + (waited > Speaker.GRACE ? waited * channel.pitch : 0);
      if (offset >= buffer.duration && !channel.loop) return;

      channel.source = new AudioBufferSourceNode(context, {
        buffer: buffer,
        loop: channel.loop,
        playbackRate: channel.pitch,
      });
      channel.gain = new GainNode(context, { gain: channel.volume });
      channel.panner = new StereoPannerNode(context, { pan: channel.pan });
      channel.source.connect(channel.gain).connect(channel.panner).connect(Speaker.output);
      channel.source.onended = function () { channel.panner.disconnect(); };
      channel.source.start(0, offset % buffer.duration);
    },

    joinAll: function () {
      Speaker.channels.forEach(Speaker.join);
    },

    // The game stands still while its page is hidden, and so does the sound.
    followPage: function () {
      if (Speaker.context.state === "closed") return;
      if (document.hidden) Speaker.context.suspend();
      else Speaker.context.resume();
    },
  },

  speaker_open__deps: ["$Speaker"],
  speaker_open: function () {
    if (!window.AudioContext) return false;
    Speaker.context = new AudioContext();
    Speaker.sounds = new Map();
    // A limiter, for when many sounds add up. The gain undoes the boost that comes with it.
    Speaker.output = new DynamicsCompressorNode(Speaker.context, { threshold: -3, knee: 0, ratio: 20 });
    Speaker.output.connect(new GainNode(Speaker.context, { gain: 0.82 })).connect(Speaker.context.destination);
    Speaker.context.onstatechange = Speaker.joinAll;
    ["keydown", "pointerdown", "pointerup", "visibilitychange"].forEach(function (type) {
      document.addEventListener(type, Speaker.followPage, true);
    });
    return true;
  },

  speaker_close: function () {
    Speaker.context.close();
  },

  speaker_has: function (key) {
    return Speaker.sounds.has(key);
  },

  speaker_add_file: function (key, path, data, size) {
    var name = UTF8ToString(path);
    var sound = Speaker.add(key, null);
    Speaker.context.decodeAudioData(HEAPU8.slice(data, data + size).buffer).then(
      function (buffer) {
        sound.buffer = buffer;
        Speaker.joinAll();
      },
      function () { err(name + ": this browser cannot play that kind of sound file"); }
    );
  },

  speaker_add_samples: function (key, samples, count, rate) {
    var buffer = Speaker.context.createBuffer(1, count, rate);
    var floats = buffer.getChannelData(0);
    for (var i = 0; i < count; i++) floats[i] = HEAP16[samples / 2 + i] / 32768;
    Speaker.add(key, buffer);
  },

  speaker_start__deps: ["speaker_stop"],
  speaker_start: function (index, key, offset) {
    _speaker_stop(index);
    var sound = Speaker.sounds.get(key);
    Speaker.sounds.delete(key);
    Speaker.sounds.set(key, sound);
    Speaker.channels[index] = { sound: sound, offset: offset, askedAt: performance.now() };
  },

  speaker_adjust: function (index, volume, pitch, pan, loop) {
    var channel = Speaker.channels[index];
    if (channel.source) {
      var now = Speaker.context.currentTime;
      if (volume !== channel.volume) channel.gain.gain.setTargetAtTime(volume, now, Speaker.GLIDE);
      if (pan !== channel.pan) channel.panner.pan.setTargetAtTime(pan, now, Speaker.GLIDE);
      if (pitch !== channel.pitch) channel.source.playbackRate.value = pitch;
      channel.source.loop = !!loop;
    }
    Object.assign(channel, { volume: volume, pitch: pitch, pan: pan, loop: !!loop });
    Speaker.join(channel);
  },

  speaker_stop: function (index) {
    var channel = Speaker.channels[index];
    Speaker.channels[index] = null;
    if (!channel || !channel.source) return;
    channel.gain.gain.setTargetAtTime(0, Speaker.context.currentTime, Speaker.GLIDE);
    channel.source.stop(Speaker.context.currentTime + 6 * Speaker.GLIDE);
  },

  speaker_forget: function () {
    Speaker.sounds.clear();
  },
});
