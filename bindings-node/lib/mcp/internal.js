// What the package outcap-mcp, of the same version, takes from this one. It is not a public API.
'use strict';

const { call } = require('../errors');
const { native } = require('./addon');

/** The rest loads on demand, since the proxy on stdio needs none of it and must start quickly. */
const serving = () => ({ ...require('../http/api'), ...require('./commands'), ...require('./tools') });

module.exports = { call, native, serving };
