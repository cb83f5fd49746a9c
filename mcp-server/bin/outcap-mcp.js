#!/usr/bin/env node
'use strict';

// outcap is an optional peer, so that npm never fetches a package of that name by itself.
try {
  require.resolve('outcap/mcp/internal');
} catch {
  console.error(
    'outcap-mcp needs the package outcap, of the same version, beside it. Install their two ' +
      'archives with one `npm install`, or in a clone run `make build`.',
  );
  process.exit(1);
}

require('../lib/main').main(process.argv.slice(1));
