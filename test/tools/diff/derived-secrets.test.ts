import { createHash } from 'node:crypto';
import { describe, expect, jest, test } from '@jest/globals';
import { diff } from '../../../dist/library.js';
import { Alteration } from '../../../shared/stage/secrets/alteration.ts';
import { folderOf } from '../../support/folders.ts';
import { CONCAT, diffOf, findingsOf, nodeOf, SITE } from './support.ts';

const SECRET = `Zq9!x@y&'"$ wörd`;
const common = {
  'hiera.yaml': 'version: 5',
  'data/common.yaml': JSON.stringify({ lookup_options: { s: { convert_to: 'Sensitive' } }, s: SECRET, plain: SECRET }),
};

describe('whatever derives from a secret is hidden, and the lines around it show', () => {
  test.each([
    'ERB::Util.url_encode(s)',
    'ERB::Util.html_escape(s)',
    's.encode(xml: :attr)',
    'Shellwords.escape(s)',
    `s.gsub("'", "''")`,
    's.to_json',
    "{ 'k' => s }.to_yaml.lines.last.chomp",
    'Base64.strict_encode64("deploy:#{s}")',
    'Base64.encode64(s * 9).chomp',
    'Digest::SHA256.base64digest("salt#{s}")',
    "s.unpack1('H*')",
    's.reverse',
    's[0, 5].upcase',
    "s.chars.join(' ')",
    's.bytes.sum',
    'ERB::Util.url_encode(@plain)',
  ])('%s', (expression) => {
    const side = (n) => ({
      [SITE]: `$s = lookup(s) $plain = lookup(plain) file { '/f': content => template('m/t.erb') }`,
      'modules/m/templates/t.erb': `<% %w[shellwords base64 yaml json digest].each { require _1 }; s = @s.unwrap -%>\nport=${n}\nkey: <%= ${expression} %>\nend\n`,
    });
    const lines = diffOf(side(1), side(2), { common }).changes[0]!.diff!.split('\n').slice(1);
    expect(lines.slice(0, 2)).toEqual(['-port=1', '+port=2']);
    for (const line of lines.slice(2)) expect(line).toMatch(/^ (end|(key: )?(k: )?["']?\[redacted\]["']?)$/);
  });
});

const derived = createHash('md5').update(SECRET).digest('hex');
const withDigest = (code) =>
  `$d = inline_template('<%= Digest::MD5.hexdigest(scope.call_function("lookup", ["s"]).unwrap) %>') ${code}`;

test.each([
  ['a title, and a reference to it', 'exec { "/bin/x ${d}": } notify { n: require => Exec["/bin/x ${d}"] }'],
  ['a key of a hash', 'notify { n: message => { $d => 1 } }'],
  ['a tag', 'notify { a: tag => $d }'],
  ['a Deferred call', 'notify { n: message => Deferred(f, [$d]) }'],
  ['a Binary', `file { '/f': content => Binary("k=\${d}\\n", '%s') }`],
  [
    'a fragment that ends no line',
    `concat_file { '/c': } concat_fragment { a: target => '/c', content => $d; b: target => '/c', content => "x\\n" }`,
  ],
  ['an error', 'fail("bad key ${d}")'],
  ['a cycle', 'notify { $d: require => Notify[$d] }'],
  ['a missing source', `file { '/f': source => "puppet:///modules/m/\${d}" }`],
  ['code that fails on any other secret', `unless $d == '${derived}' { fail(no) } notify { n: message => $d }`],
])('it is hidden in %s', (_, code) => {
  const report = diffOf('notify { a: }', withDigest(code), { common: { ...common, ...CONCAT } });
  expect(report.json).toContain('[redacted]');
  for (const trace of [derived, btoa(`k=${derived}`).slice(0, 20)]) expect(report.json).not.toContain(trace);
  expect(report.notes.length).toBe(code.startsWith('unless') ? 1 : 0);
});

test('it is hidden where the new side no longer marks it', () => {
  const code = (wrap) =>
    `$p = lookup(plain) notify { a: message => ${wrap}(inline_template('<%= @p.reverse %>')) } notify { b: message => ${wrap}($p) }`;
  const to = `${code('String')} notify { c: message => $p.upcase }`;
  expect(diffOf(code('Sensitive'), to, { common }).json).not.toMatch(/zq9|9qZ/i);
});

test('a secret with a format, and an error that has nothing to do with it, leave the rest readable', () => {
  const code = (
    more,
  ) => `class c (Sensitive[Pattern[/^\\$6\\$/]] $h, Integer $n) { notify { a: message => "\${n} \${h.unwrap.split('[$]')[3].upcase}" } }
    class { c: h => Sensitive('$6$salt$digest'), n => ${more} }`;
  expect(diffOf(code(1), code(2)).changes.at(-1)).toMatchObject({
    from: { text: '"1 [redacted]"' },
    to: { text: '"2 [redacted]"' },
  });
  expect(diffOf(code(1), code('x')).failures[0]!.message).toContain("parameter 'n' expects an Integer");
});

test('it is hidden on the node that collects it', async () => {
  const side = (n) =>
    folderOf({
      ...common,
      [SITE]: `define member ($text) { file { $title: content => "v${n}\\n\${text}\\n\${text.upcase}\\n" } }
        node a { ${withDigest(`@@member { '/m': text => "key=\${d} port=80" }`)} } node b { Member <<| |>> }`,
    });
  const nodes = folderOf({ 'a.json': '{"certname": "a", "facts": {}}', 'b.json': '{"certname": "b", "facts": {}}' });
  // The exporter counts although it is not among the compared nodes.
  const { report } = await diff({ from: side(1), to: side(2), nodes, node: ['b'], workers: 1 });
  expect(report.changes[0].diff).toBe('@@ -1,3 +1,3 @@\n-v1\n+v2\n key=[redacted] port=80\n KEY=[redacted] PORT=80');
});

describe('what an agent hides', () => {
  const types = {
    'modules/m/lib/puppet/type/setting.rb': `Puppet::Type.newtype(:setting) do
      [:name, :show_diff, :secret].each { newparam(_1) }
      newproperty(:value)
      newproperty(:token) { sensitive true }
      newproperty(:open) { sensitive false }
      newproperty(:hash) { def should_to_s(_) = '[new hash redacted]' }
      newproperty(:maybe) { def should_to_s(value) = resource.secret? ? '[redacted]' : value }
    end`,
    'modules/m/lib/puppet/type/api.rb': `Puppet::ResourceApi.register_type(name: 'api', attributes: {
      name: { type: 'String', behaviour: :namevar }, key: { type: 'String', sensitive: true } })`,
    ...CONCAT,
    'modules/concat/lib/puppet/type/concat_file.rb':
      'Puppet::Type.newtype(:concat_file) { newparam(:path, namevar: true); newparam(:show_diff) }',
  };
  const between = (code) =>
    diffOf(...['Old1!', 'New2!'].map((value) => code.replaceAll('VALUE', `'${value}'`)), { common: types });
  const feeds = (body, declared = 'class { c: p => VALUE }') => `class c ($p) { ${body} } ${declared}`;

  test.each([
    'setting { a: value => VALUE, show_diff => false }',
    'setting { a: value => VALUE, show_diff => md5 }',
    'setting { a: token => VALUE }',
    'setting { a: hash => VALUE }',
    'setting { a: maybe => VALUE, secret => true }',
    'api { a: key => VALUE }',
    'user { a: password => VALUE }',
    'augeas { a: changes => ["set x ${VALUE}"], show_diff => false }',
    `exec { a: command => Sensitive('/bin/x'), unless => VALUE }`,
    feeds('user { a: password => sha256($p) }'),
    feeds(`file { '/f': content => Sensitive("a \${p}") }`),
    feeds(`concat_file { '/c': show_diff => false } concat_fragment { a: target => '/c', content => $p.upcase }`),
    feeds('', 'class { c: p => [{user => a, password => VALUE}] } user { a: password => md5($c::p[0][password]) }'),
    `define d ($p) { user { a: password => md5($p) } } @@d { a: p => VALUE }`,
    `define d ($password) { fail(only_on_collectors) } @@d { a: password => VALUE }`,
  ])('is hidden: %s', (code) => {
    const { verdict, json } = between(code.replace('${VALUE}"', '", VALUE'));
    expect([verdict, /Old1|New2/i.test(json)]).toEqual(['changed', false]);
    expect(
      diffOf('', code.replace('${VALUE}', 'New2').replaceAll('VALUE', "'New2'"), { common: types }).json,
    ).not.toMatch(/New2/i);
  });

  test('is hidden when its parameter is renamed', () => {
    const code = (name) =>
      `class c ($${name}) { user { a: password => md5($${name}) } } class { c: ${name} => 'Old1!' }`;
    const { changes, json } = diffOf(code('pw'), code('renamed'));
    expect([changes.length, json.includes('Old1')]).toEqual([2, false]);
  });

  test.each([
    'setting { a: value => VALUE, show_diff => true }',
    'setting { a: open => VALUE }',
    'setting { a: maybe => VALUE }',
    `file { '/f': owner => VALUE, content => x, show_diff => false }`,
    `class c ($p, $q) { user { a: password => md5($q) } } class { c: p => VALUE, q => md5(VALUE) }`,
  ])('is not more than that: %s', (code) => {
    expect(between(code).json).toMatch(/Old1.*New2/);
  });
});

describe('over several nodes', () => {
  const FILE = 'file { \'/f\': content => "${::clientcert}\\nport=${port}\\nkey=${key}\\n" }';
  const sidesOf = (code) => [1, 2].map((port) => folderOf({ ...common, [SITE]: `$port = ${port} ${code} ${FILE}` }));
  const pairOf = (name, role) => ({ from: nodeOf(name, { role, clientcert: name }) });
  const pairs = [pairOf('a1', 'a'), pairOf('a2', 'a'), pairOf('b1', 'b'), pairOf('b2', 'b'), pairOf('a3', 'a')];

  test.each([
    ['a change', '$s = lookup(s) $key = open'],
    ['a failure', '$s = lookup(s) $key = open notify { n: require => Notify[n] }'],
  ])('%s in which one search found nothing needs no other', (_, code) => {
    const made = jest.spyOn(Alteration.prototype, 'made');
    const searchesOf = (some) => (
      made.mockClear(),
      findingsOf(...sidesOf(code), { pairs: some }),
      made.mock.calls.length
    );
    const one = searchesOf(pairs.slice(0, 1));
    expect(one).toBeGreaterThan(0);
    expect(searchesOf(pairs)).toBe(one);
    made.mockRestore();
  });

  test.each([
    ['derives from a secret on all', '$key = md5(lookup(s).unwrap)'],
    ['derives from a secret on some', '$s = lookup(s) $key = if $role == a { open } else { md5($s.unwrap) }'],
    ['is a secret only on some', '$s = lookup(s) $p = hunter22 $key = md5($p) if $role == b { $t = Sensitive($p) }'],
    [
      'comes from a secret only on nodes with another class',
      `class k {} $s = lookup(s) if $role == b { include k } $key = if $role == a { '${derived}' } else { md5($s.unwrap) }`,
    ],
    ['is quoted in an error on some', '$s = lookup(s) $key = open if $role == b { fail(md5($s.unwrap)) }'],
    [
      'is changed, and a rule goes by its lines',
      '$s = lookup(s) $key = if $role == a { open } else { md5("${s.unwrap}${port}") }',
      [{ lines: '^(port=.|key=[0-9a-f]+)$' }],
    ],
  ])('a node has what it has alone where a line %s', (_, code, ignore = []) => {
    const sides = sidesOf(code);
    const alone = pairs.flatMap((pair) => findingsOf(...sides, { pairs: [pair], ignore }));
    expect(JSON.stringify(alone)).toContain('[redacted]');
    expect(findingsOf(...sides, { pairs, ignore })).toEqual(alone);
  });
});
