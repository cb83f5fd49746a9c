// Loads the addon. It uses neither `fs` nor `path`, which a test may have mocked.
'use strict';

const platform = `${process.platform}-${process.arch}`;

function load() {
  try {
    return require(`../outcap.${platform}.node`);
  } catch (cause) {
    throw new Error(
      `outcap's addon for ${platform} is missing or does not load. Run \`npm install\` on a ` +
        "tarball built for this platform, or with Rust present on outcap's git URL, without " +
        `--ignore-scripts. In a clone, run \`make build\`. ${String(cause).split('\n')[0]}`,
      { cause },
    );
  }
}

/** The functions of src/. Each module here declares the types of those that it calls. */
module.exports = load();

const root = `${__dirname}/..`;
module.exports.setCommand(`${root}/outcap-filter.${platform}`, [process.execPath, `${root}/bin/outcap.js`]);
