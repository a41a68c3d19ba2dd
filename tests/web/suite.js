// A list of tests, run in turn. The command line's first word is a pattern for their names.
"use strict";

const tests = [];
const test = (name, body) => tests.push({ name, body });

async function run(afterEach = () => {}) {
  const chosen = tests.filter(({ name }) => name.match(process.argv[2] || ""));
  let failed = 0;
  for (const { name, body } of chosen) {
    try {
      await body();
      console.log(`ok    ${name}`);
    } catch (error) {
      failed++;
      console.log(`${error.stack}\nFAIL  ${name}`);
    }
    await afterEach();
  }
  console.log(`${chosen.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}

module.exports = { run, test };
