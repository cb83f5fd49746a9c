// `require('outcap')`. Keep to these two forms, which let `import` find the names.
'use strict';

const { Catalogue, StructuredError } = require('./errors');

module.exports = {
  Catalogue,
  StructuredError,
  ...require('./capture'),
  ...require('./fit'),
  ...require('./format'),
  ...require('./help'),
  ...require('./prints'),
  ...require('./query'),
  ...require('./run'),
  ...require('./store'),
  ...require('./text'),
};
