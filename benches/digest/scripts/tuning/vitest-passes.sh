# modes: verbose
{ echo "import { test } from 'vitest';"; each "test('@VERB @NOUN when it fails', () => {});"; } >other.test.js
vitest run --reporter verbose
