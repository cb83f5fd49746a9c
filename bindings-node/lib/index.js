// `require('outcap')`. Keep to these two forms, which let `import` find the names.
'use strict';

const { StructuredError } = require('./errors');

module.exports = {
  StructuredError,
  ...require('./capture'),
  ...require('./fit'),
  ...require('./store'),
  ...require('./text'),
};
