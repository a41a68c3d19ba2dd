// The Web Audio half of device_web.c.
//
// A channel may have to wait, for its file to be decoded or for the click or key without which a
// browser plays nothing. It then joins in where the sound would have got to.

/** @typedef {{ buffer: AudioBuffer | null }} Sound The buffer is null until it is decoded. */
/**
 * @typedef {object} Channel
 * @property {Sound} sound
 * @property {number} offset In seconds.
 * @property {number} askedAt By `performance.now`.
 * @property {{ volume: number, pitch: number, pan: number, loop: boolean }} [settings]
 * @property {{ source: AudioBufferSourceNode, gain: GainNode, panner: StereoPannerNode }} [nodes] Once it has joined.
 */
/**
 * @typedef {object} SpeakerState
 * @property {AudioContext} context
 * @property {AudioNode} output
 * @property {Map<number, Sound>} sounds By key, the least recently played first.
 * @property {(Channel | null)[]} channels
 */

var SpeakerLibrary = {
  $Speaker: {
    MOST_SAMPLES: 64e6, // kept decoded
    GRACE: 0.15, // seconds of waiting after which the start of a sound is skipped
    GLIDE: 0.005, // seconds in which a level changes, so that it does not click
    state: /** @type {SpeakerState} */ (/** @type {unknown} */ (null)),

    /**
     * @param {number} key
     * @param {Sound} sound
     */
    add: function (key, sound) {
      const sounds = Speaker.state.sounds;
      let kept = 0;
      Array.from(sounds).reverse().forEach((entry, age) => {
        const buffer = entry[1].buffer;
        kept += buffer ? buffer.length * buffer.numberOfChannels : 0;
        if (kept > Speaker.MOST_SAMPLES || age > 512) sounds.delete(entry[0]);
      });
      sounds.set(key, sound);
    },

    /** @param {Channel | null} channel */
    join: function (channel) {
      const context = Speaker.state.context;
      if (!channel || channel.nodes || !channel.settings || !channel.sound.buffer) return;
      if (context.state !== "running") return;

      const buffer = channel.sound.buffer;
      const settings = channel.settings;
      const waited = (performance.now() - channel.askedAt) / 1000;
      const offset = channel.offset + (waited > Speaker.GRACE ? waited * settings.pitch : 0);
      if (offset >= buffer.duration && !settings.loop) return;

      const source = new AudioBufferSourceNode(context, { buffer, loop: settings.loop, playbackRate: settings.pitch });
      const gain = new GainNode(context, { gain: settings.volume });
      const panner = new StereoPannerNode(context, { pan: settings.pan });
      source.connect(gain).connect(panner).connect(Speaker.state.output);
      source.onended = () => panner.disconnect();
      source.start(0, offset % buffer.duration);
      channel.nodes = { source, gain, panner };
    },

    joinAll: function () {
      Speaker.state.channels.forEach(Speaker.join);
    },

    // The game stands still while its page is hidden, and so does the sound.
    followPage: function () {
      const context = Speaker.state.context;
      if (context.state === "closed") return;
      if (document.hidden) context.suspend();
      else context.resume();
    },
  },

  speaker_open__deps: ["$Speaker"],
  speaker_open: function () {
    if (!window.AudioContext) return false;
    const context = new AudioContext();
    // A limiter, for when many sounds add up. The gain undoes the boost that comes with it.
    const output = new DynamicsCompressorNode(context, { threshold: -3, knee: 0, ratio: 20 });
    output.connect(new GainNode(context, { gain: 0.82 })).connect(context.destination);
    Speaker.state = { context, output, sounds: new Map(), channels: [] };

    context.onstatechange = Speaker.joinAll;
    for (const type of ["keydown", "pointerdown", "pointerup", "visibilitychange"]) {
      document.addEventListener(type, Speaker.followPage, true);
    }
    return true;
  },

  speaker_close: function () {
    Speaker.state.context.close();
  },

  /** @param {number} key */
  speaker_has: function (key) {
    return Speaker.state.sounds.has(key);
  },

  /**
   * @param {number} key
   * @param {number} path
   * @param {number} data
   * @param {number} size
   */
  speaker_add_file: function (key, path, data, size) {
    const name = UTF8ToString(path);
    /** @type {Sound} */
    const sound = { buffer: null };
    Speaker.add(key, sound);
    Speaker.state.context.decodeAudioData(HEAPU8.slice(data, data + size).buffer).then(
      (buffer) => {
        sound.buffer = buffer;
        Speaker.joinAll();
      },
      () => console.warn(`${name}: this browser cannot play that kind of sound file`)
    );
  },

  /**
   * @param {number} key
   * @param {number} samples
   * @param {number} count
   * @param {number} rate
   */
  speaker_add_samples: function (key, samples, count, rate) {
    const buffer = Speaker.state.context.createBuffer(1, count, rate);
    const floats = buffer.getChannelData(0);
    for (let i = 0; i < count; i++) floats[i] = HEAP16[samples / 2 + i] / 32768;
    Speaker.add(key, { buffer });
  },

  speaker_start__deps: ["speaker_stop"],
  /**
   * @param {number} index
   * @param {number} key
   * @param {number} offset
   */
  speaker_start: function (index, key, offset) {
    // An iPhone's silent switch mutes any other type. This one stops the player's own music, so it
    // waits until the game makes a sound.
    const session = navigator.audioSession;
    if (session && session.type !== "playback") session.type = "playback";

    _speaker_stop(index);
    const sounds = Speaker.state.sounds;
    const channels = Speaker.state.channels;
    const sound = /** @type {Sound} */ (sounds.get(key));
    sounds.delete(key);
    sounds.set(key, sound);
    channels[index] = { sound, offset, askedAt: performance.now() };
  },

  /**
   * @param {number} index
   * @param {number} volume
   * @param {number} pitch
   * @param {number} pan
   * @param {number} loop
   */
  speaker_adjust: function (index, volume, pitch, pan, loop) {
    const channel = /** @type {Channel} */ (Speaker.state.channels[index]);
    const nodes = channel.nodes;
    const settings = channel.settings;
    if (nodes && settings) {
      const now = Speaker.state.context.currentTime;
      if (volume !== settings.volume) nodes.gain.gain.setTargetAtTime(volume, now, Speaker.GLIDE);
      if (pan !== settings.pan) nodes.panner.pan.setTargetAtTime(pan, now, Speaker.GLIDE);
      if (pitch !== settings.pitch) nodes.source.playbackRate.value = pitch;
      nodes.source.loop = !!loop;
    }
    channel.settings = { volume, pitch, pan, loop: !!loop };
    Speaker.join(channel);
  },

  /** @param {number} index */
  speaker_stop: function (index) {
    const context = Speaker.state.context;
    const channels = Speaker.state.channels;
    const channel = channels[index];
    channels[index] = null;
    if (!channel || !channel.nodes) return;
    channel.nodes.gain.gain.setTargetAtTime(0, context.currentTime, Speaker.GLIDE);
    channel.nodes.source.stop(context.currentTime + 6 * Speaker.GLIDE);
  },

  speaker_forget: function () {
    Speaker.state.sounds.clear();
  },
};
mergeInto(LibraryManager.library, SpeakerLibrary);
