// `require('outcap/mcp')`. It loads no SDK until `serveCli` is called.
'use strict';

const { serveCli } = require('./commands');
const { Tools } = require('./tools');
const { wrap } = require('./wrap');

module.exports = { Tools, serveCli, wrap };
