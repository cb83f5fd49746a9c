#!/usr/bin/env node
'use strict';

// outcap is an optional peer, so that npm never fetches a package of that name by itself.
try {
  require.resolve('outcap/mcp/internal');
} catch {
  const { version } = require('../package.json');
  console.error(
    `outcap-mcp needs the package outcap ${version} beside it. Install the two together ` +
      `(npm install outcap-${version}.tgz outcap-mcp-${version}.tgz), or in a clone run \`make build\`.`,
  );
  process.exit(1);
}

require('../lib/main').main(process.argv.slice(1));
