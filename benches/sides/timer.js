// Times one job of a script, named by its first argument. The other arguments go to the job.
'use strict';

const { writeSync } = require('node:fs');

const SECONDS = 0.25;

/**
 * The work, which may be async, and a check that its result shows the job done.
 * @typedef {[work: () => any, check: (result: any) => unknown]} Job
 */

/**
 * Prints the seconds that one call takes in the fastest of several batches.
 * @param {Record<string, (...args: string[]) => Job | Promise<Job>>} jobs
 */
async function main(jobs) {
  const [work, check] = await jobs[process.argv[2]](...process.argv.slice(3));
  let [calls, best] = [1, Infinity];
  for (let spent = 0; spent < SECONDS; ) {
    let result;
    const start = performance.now();
    for (let call = 0; call < calls; call++) {
      result = work();
      if (result instanceof Promise) result = await result;
    }
    const seconds = (performance.now() - start) / 1000;
    if (!(await check(result))) throw new Error(`${process.argv} did not do its job`);
    [best, spent] = [Math.min(best, seconds / calls), spent + seconds];
    if (seconds < SECONDS / 15) calls *= 2;
  }
  writeSync(1, `\n${JSON.stringify({ seconds: best })}\n`);
}

module.exports = { main };
