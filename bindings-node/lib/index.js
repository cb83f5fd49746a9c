// `require('outcap')`. Keep to these two forms, which let `import` find the names.
'use strict';

const { Catalogue, StructuredError } = require('./errors');
const { Help } = require('./help');

module.exports = {
  Catalogue,
  Help,
  StructuredError,
  ...require('./capture'),
  ...require('./fit'),
  ...require('./format'),
  ...require('./prints'),
  ...require('./query'),
  ...require('./run'),
  ...require('./store'),
  ...require('./text'),
};
