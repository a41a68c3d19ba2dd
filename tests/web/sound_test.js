// Sound, through Web Audio.
"use strict";
const assert = require("node:assert/strict");
const { exportSite, open, openGame, test, until, wav, write } = require("./harness.js");

test("a synth and a file sound at their pitch", async () => {
  const tapOutput = () => {
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (to) {
      if (to instanceof AudioDestinationNode) {
        window.analyser = connect.call(this, new AnalyserNode(to.context, { fftSize: 8192 }));
      }
      return connect.call(this, to);
    };
  };
  const loudestHertz = () => {
    const { analyser } = window;
    if (!analyser) return 0;
    const levels = new Float32Array(analyser.frequencyBinCount);
    analyser.getFloatFrequencyData(levels);
    const loudest = Math.max(...levels);
    return loudest > -50 ? (levels.indexOf(loudest) * analyser.context.sampleRate) / analyser.fftSize : 0;
  };
  const page = await openGame({ prepare: tapOutput });
  for (const [key, hertz] of [["n", 1000], ["m", 440]]) {
    await page.tap(`Key${key.toUpperCase()}`, key);
    await until(async () => Math.abs((await page.evaluate(loudestHertz)) - hertz) < 8, () => `${hertz} Hz`);
  }
});

test("?mute=1 mutes, and ?mute=0 does not", async () => {
  const prepare = () => (navigator.audioSession = { type: "auto" });
  for (const [query, type] of [["?mute=1", "auto"], ["?mute=0", "playback"]]) {
    const page = await openGame({ prepare }, query);
    await page.frames(2);
    assert.equal(await page.evaluate(() => navigator.audioSession.type), "auto");

    // A game that sounds asks an iPhone to play past its silent switch.
    await page.tap("KeyN", "n");
    await page.printed(/^typed\tn/);
    assert.equal(await page.evaluate(() => navigator.audioSession.type), type);
  }
});

test("each kind of WAV plays, or else the export warns of it", async () => {
  const ODD = {
    "adpcm.wav": wav({ format: 0x11, bits: 4, block: 256, extra: [2, 505] }, Buffer.alloc(1024)),
    "gsm.wav": wav({ format: 0x31, bits: 0, block: 65, extra: [2, 320] }, Buffer.alloc(650)),
    "double.wav": wav({ format: 3, bits: 64 }, Buffer.alloc(8000)),
    "slow.wav": wav({ rate: 2000, bits: 16 }, Buffer.alloc(2000)),
  };
  const USUAL = {
    "pcm24.wav": wav({ bits: 24 }, Buffer.alloc(3000)),
    "pcm32.wav": wav({ bits: 32, rate: 96000 }, Buffer.alloc(4000)),
    "float.wav": wav({ format: 3, bits: 32 }, Buffer.alloc(4000)),
    "alaw.wav": wav({ format: 6 }, Buffer.alloc(1000)),
    "mulaw.wav": wav({ format: 7 }, Buffer.alloc(1000)),
  };
  const plays = Object.keys(USUAL).map((name) => `audio.play("${name}", { loop = true })`).join(" ");
  const source = write("wavs-source", { ...ODD, ...USUAL, "main.lua": `function scene.init() ${plays} end` });
  assert.deepEqual(exportSite(source, "wavs").match(/^\S+/gm), Object.keys(ODD).sort());

  const countDecoded = () => {
    const { decodeAudioData } = BaseAudioContext.prototype;
    window.decoded = 0;
    BaseAudioContext.prototype.decodeAudioData = function (bytes) {
      return decodeAudioData.call(this, bytes, () => window.decoded++);
    };
  };
  const page = await open("wavs", "", { prepare: countDecoded });
  await page.until((count) => window.decoded === count, Object.keys(USUAL).length);
});
