module.exports = require('../../lib/output-manager');
