// The official clients check `structuredContent` against a tool's `outputSchema`.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const SCHEMAS = require('./fixtures/schemas.json');
const { BIN, connect, fixture, idIn, said, sizeOf } = require('./support');

for (const kind of ['1.x', '2.x']) {
  test(`a widened schema admits the tool's value and ours, and no other, in the client ${kind}`, async (t) => {
    const client = await connect(t, kind, [BIN, '--', process.execPath, fixture('raw-server.js')]);
    await client.listTools();
    for (const [name, { right }] of Object.entries(SCHEMAS)) {
      assert.deepEqual((await client.call(name, { give: 'right' })).structuredContent, right, name);
      await assert.rejects(client.call(name, { give: 'wrong' }), /does not match/, name);
      const large = await client.call(name, { give: 'large' });
      assert.ok(sizeOf(large) <= 4096 && idIn(large), name);
      assert.equal((large.structuredContent.result ?? large.structuredContent).outcap.text, said(large), name);
    }
  });
}

for (const kind of ['1.x', '2.x', '2026-07-28']) {
  test(`a schema whose root is no object is widened for the client ${kind}`, async (t) => {
    const client = await connect(t, kind, [fixture('sdk-server.js'), '2.x', '{}']);
    await client.listTools();
    const { structuredContent } = await client.call('list', { count: 2 });
    assert.deepEqual(structuredContent.result ?? structuredContent, [0, 1]);
    const large = await client.call('list', { count: 9000 });
    assert.deepEqual(large.structuredContent, { result: { outcap: { text: said(large) } } });
  });
}
