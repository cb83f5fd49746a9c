'use strict';

const { Capture, executeCommand } = require('./capture');

module.exports = { Capture, executeCommand };
