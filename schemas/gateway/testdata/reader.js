// A service that answers with what Node.js reads from a request. It prints its port, and ends with its standard input.
const http = require('node:http');
const querystring = require('node:querystring');

async function read(request) {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  const body = new Response(Buffer.concat(chunks), { headers: { 'content-type': request.headers['content-type'] ?? '' } });

  const found = new Map();
  const add = (name, value) => found.set(name, [...(found.get(name) ?? []), ...[value].flat().map(String)]);
  const url = new URL(request.url, 'http://service');
  add('name', decodeURIComponent(url.pathname.split('/')[2]));
  for (const [name, value] of Object.entries(querystring.parse(url.search.slice(1)))) add(name, value);
  if ('x-tenant' in request.headers) add('X-Tenant', Buffer.from(request.headers['x-tenant'], 'latin1').toString());
  // Node.js has no parser of cookies. This one is as lenient as those that its frameworks use.
  for (const cookie of (request.headers.cookie ?? '').split(';')) {
    const [, name, value] = cookie.match(/^([^=]*)=(.*)$/s) ?? [];
    if (name?.trim() === 'plan') found.set('plan', [value.trim().replace(/^"(.*)"$/s, '$1')]);
  }

  const type = body.headers.get('content-type').toLowerCase();
  if (type.startsWith('application/json')) {
    for (const [name, value] of Object.entries(await body.json())) if (['role', 'count', 'label'].includes(name)) add(name, value);
  } else if (type.startsWith('multipart/')) {
    for (const [name, value] of await body.formData()) add(name, value);
  } else {
    for (const [name, value] of new URLSearchParams(await body.text())) add(name, value);
  }
  return Object.fromEntries(found);
}

const server = http.createServer({ maxHeaderSize: 1 << 20 }, async (request, response) => {
  const reading = await read(request).catch((error) => ({ error: [String(error)] }));
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify(reading));
});
server.keepAliveTimeout = 0;
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('end', () => process.exit()).resume();
