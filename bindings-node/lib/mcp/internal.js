// What the package outcap-mcp, of the same version, takes from this one. It is not a public API.
'use strict';

const { call, raise } = require('../errors');
const { apiHandler, headOf, readBody, refuse } = require('../http/api');
const { native } = require('./addon');

module.exports = { apiHandler, call, headOf, native, raise, readBody, refuse, ...require('./commands') };
