// The Web Audio half of device_web.c.
//
// A channel may have to wait, for its file to be decoded or for the click or key without which a
// browser plays nothing. It then joins in where the sound would have got to.
mergeInto(LibraryManager.library, {
  $Mixer: {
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
      Array.from(Mixer.sounds).reverse().forEach(function (entry, age) {
        var old = entry[1].buffer;
        kept += old ? old.length * old.numberOfChannels : 0;
        if (kept > Mixer.MOST_SAMPLES || age > 512) Mixer.sounds.delete(entry[0]);
      });
      Mixer.sounds.set(key, sound);
      return sound;
    },

    join: function (channel) {
      var context = Mixer.context;
      if (!channel || channel.source || !channel.sound.buffer || context.state !== "running") return;
      var buffer = channel.sound.buffer;
      var waited = (performance.now() - channel.askedAt) / 1000;
      var offset = channel.offset + (waited > Mixer.GRACE ? waited * channel.pitch : 0);
      if (offset >= buffer.duration && !channel.loop) return;

      channel.source = new AudioBufferSourceNode(context, {
        buffer: buffer,
        loop: channel.loop,
        playbackRate: channel.pitch,
      });
      channel.gain = new GainNode(context, { gain: channel.volume });
      channel.panner = new StereoPannerNode(context, { pan: channel.pan });
      channel.source.connect(channel.gain).connect(channel.panner).connect(Mixer.output);
      channel.source.onended = function () { channel.panner.disconnect(); };
      channel.source.start(0, offset % buffer.duration);
    },

    joinAll: function () {
      Mixer.channels.forEach(Mixer.join);
    },

    // The game stands still while its page is hidden, and so does the sound.
    followPage: function () {
      if (Mixer.context.state === "closed") return;
      if (document.hidden) Mixer.context.suspend();
      else Mixer.context.resume();
    },
  },

  mixer_open__deps: ["$Mixer"],
  mixer_open: function () {
    if (!window.AudioContext) return false;
    Mixer.context = new AudioContext();
    Mixer.sounds = new Map();
    // A limiter, for when many sounds add up. The gain undoes the boost that comes with it.
    Mixer.output = new DynamicsCompressorNode(Mixer.context, { threshold: -3, knee: 0, ratio: 20 });
    Mixer.output.connect(new GainNode(Mixer.context, { gain: 0.82 })).connect(Mixer.context.destination);
    Mixer.context.onstatechange = Mixer.joinAll;
    ["keydown", "pointerdown", "pointerup", "visibilitychange"].forEach(function (type) {
      document.addEventListener(type, Mixer.followPage, true);
    });
    return true;
  },

  mixer_close: function () {
    Mixer.context.close();
  },

  mixer_has: function (key) {
    return Mixer.sounds.has(key);
  },

  mixer_add_file: function (key, path, data, size) {
    var name = UTF8ToString(path);
    var sound = Mixer.add(key, null);
    Mixer.context.decodeAudioData(HEAPU8.slice(data, data + size).buffer).then(
      function (buffer) {
        sound.buffer = buffer;
        Mixer.joinAll();
      },
      function () { err(name + ": this browser cannot play that kind of sound file"); }
    );
  },

  mixer_add_samples: function (key, samples, count, rate) {
    var buffer = Mixer.context.createBuffer(1, count, rate);
    var floats = buffer.getChannelData(0);
    for (var i = 0; i < count; i++) floats[i] = HEAP16[samples / 2 + i] / 32768;
    Mixer.add(key, buffer);
  },

  mixer_start__deps: ["mixer_stop"],
  mixer_start: function (index, key, offset) {
    _mixer_stop(index);
    var sound = Mixer.sounds.get(key);
    Mixer.sounds.delete(key);
    Mixer.sounds.set(key, sound);
    Mixer.channels[index] = { sound: sound, offset: offset, askedAt: performance.now() };
  },

  mixer_adjust: function (index, volume, pitch, pan, loop) {
    var channel = Mixer.channels[index];
    if (channel.source) {
      var now = Mixer.context.currentTime;
      if (volume !== channel.volume) channel.gain.gain.setTargetAtTime(volume, now, Mixer.GLIDE);
      if (pan !== channel.pan) channel.panner.pan.setTargetAtTime(pan, now, Mixer.GLIDE);
      if (pitch !== channel.pitch) channel.source.playbackRate.value = pitch;
      channel.source.loop = !!loop;
    }
    Object.assign(channel, { volume: volume, pitch: pitch, pan: pan, loop: !!loop });
    Mixer.join(channel);
  },

  mixer_stop: function (index) {
    var channel = Mixer.channels[index];
    Mixer.channels[index] = null;
    if (!channel || !channel.source) return;
    channel.gain.gain.setTargetAtTime(0, Mixer.context.currentTime, Mixer.GLIDE);
    channel.source.stop(Mixer.context.currentTime + 6 * Mixer.GLIDE);
  },

  mixer_forget: function () {
    Mixer.sounds.clear();
  },
});
