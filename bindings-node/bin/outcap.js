#!/usr/bin/env node
'use strict';

process.exitCode = require('../lib/native').main(process.argv.slice(1));
