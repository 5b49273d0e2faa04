import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { reuseUsage } from '../../shared/compiler/evaluation/reuse/reuse.ts';
import { SEEDED } from '../support/arbitraries.ts';
import { environmentOf } from '../support/compile.ts';
import { observe, observeBoth } from '../support/reuse.ts';

const ruby = (name, body) => ({
  [`modules/m/lib/puppet/functions/${name}.rb`]: `Puppet::Functions.create_function(:${name}, Puppet::Functions::InternalFunction) do
    dispatch(:run) { scope_param; repeated_param 'Any', :args }
    def run(scope, *args)\n${body}\nend\nend`,
});

const FILES = {
  ...ruby('append', "args[0] << args[1]; 'done'"),
  ...ruby('slow_append', "ObjectSpace && args[0] << args[1]; 'done'"),
  ...ruby('yaml', 'args[0].to_yaml'),
  ...ruby('counter', '@count = (@count || 0) + 1'),
  ...ruby('caller_count', 'Puppet::Pops::PuppetStack.stacktrace.size'),
  ...ruby('mode_of', "found = scope.findresource('File', args[0]); found && found['mode']"),
  ...ruby('variable', 'scope[args[0]]'),
  'modules/m/templates/both.erb': '<%= @x %> <%= @own %> <%= instance_variables.size %>',
  'modules/m/templates/top.epp': '<%= $x %>',
  'modules/m/templates/a.epp': 'A',
  'modules/m/templates/b.epp': 'B',
  'hiera.yaml': 'version: 5\nhierarchy: [{ name: a, paths: ["%{facts.a}.yaml", all.yaml] }]',
  'data/all.yaml': 'k::list: [1]\nlookup_options: { k::list: { merge: unique } }',
  'data/true.yaml': 'k::list: [2]\nk::word: from-hiera',
};

/** Each is a site in which what one statement does depends on the facts `a` and `b` in another way. */
const SITES = {
  'a fact': "class k { notice(String($facts['a']), $facts['deep']['b'], $facts.dig(deep, b), $::a) } include k",
  'a whole hash, read through another name':
    "class k { $deep = $facts['deep']; with($deep) |$d| { notice($d['same'], $d) } } include k",
  'a key that is read from a fact': "class k { $h = {'true' => 1, 'false' => 2}; notice($h[String($a)]) } include k",
  'Hiera and parameters': 'class k ($list, $word = "w${list}") { notice($word, lookup("k::list")) } include k',
  'the variable of a class that may not have been evaluated':
    "class o { $v = $b } class k { notice(getvar('o::v'), defined('$o::v'), defined(Class[o])) } if $a { include o } include k",
  'a class that may have been evaluated':
    'class o { notify { o: } } class k { contain o require o notice(1) } if $a { include o } include k',
  'the node scope':
    'class k { notice($x, epp(\'m/top.epp\'), variable(x)) } $x = top if $a { include k } node default { $x = "node ${b}" include k }',
  'the locals of the top scope':
    "function f() { $x } class k { notice($x, f(), epp('m/top.epp'), template('m/both.erb')) } $x = top if $a { with($b) |$x| { include k } } include k",
  'a variable that a local hides, but not from a function':
    'function f() { $x } class k { notice(f()) } $x = $a if $a { include k } else { with(true) |$x| { include k } }',
  "a class's variable that has the name of a function's parameter":
    'class o { $v = $b } function f($v) { "${v} ${o::v}" } class k { notice(f(1)) } include o include k',
  "a class's local, which a qualified name reaches":
    "class k { notice(getvar('o::v')) } class o { if $a { with($b) |$v| { include k } } } include o include k",
  'the scope of a template':
    "class k { notice(epp('m/top.epp')) } $x = top if $a { include k } node default { $x = node_ include k }",
  'an array as it was before it was changed':
    'class k { append($list, 2) } $list = if $a { [1] } else { [1, 2] } include k notice($list)',
  'a template':
    'class k { if $b { $own = 1 } notice(template(\'m/both.erb\'), epp("m/${if $a { a } else { b }}.epp")) } $x = $a include k',
  'match variables':
    'class k { "${a}-${b}" =~ /(\\w+)-(\\w+)/ notice($1) if String($b) =~ /(.)/ { notice($1) } notice($2) } include k',
  'resource defaults':
    'define d ($p = 0) { notify { $title: message => $p } } class k { Notify { withpath => $b } d { [x, y]: } } if $a { D { p => 1 } } include k',
  'resources that may be there':
    "class k { unless defined(File['/a']) { file { '/a': mode => '1' } } notice(mode_of('/a'), defined(File['/b'])) } if $a { file { '/a': mode => String($b) } } include k",
  'an alias from a default':
    "class k { file { '/a': } notice(defined(File['/alias'])) } if $a { File { alias => '/alias' } } include k",
  'a duplicate': "class k { notice(1) file { '/a': } } if $a and $b { file { '/a': } } include k",
  'the caller':
    'define d { notice($caller_module_name, $name) } class k { notice(caller_count()) d { x: name => String($b) } } class o { include k } if $a { include o } include k',
  'arrows into a shared array':
    'class k { notify { [x, y]: before => [Notify[z]] } } notify { [z, w]: } include k if $a { Notify[x] -> Notify[w] }',
  'an override': 'class k { @notify { x: message => [1] } } include k if $a { Notify <| |> { message +> $b } }',
  'an array that Ruby changes on some nodes':
    'class k { $list = [1] + [2] } class o { $same = $k::list } include k, o if $a { append($k::list, $b) } notice($o::same)',
  'an array that the VM changes on some nodes':
    'class k { $list = [1] + [2] } include k if $a and $b { slow_append($k::list, 3) } notice($k::list)',
  'an array of the node that a class holds too':
    'class o { $same = $list } $list = [1] include o if $a { append($list, $b) } notice($o::same)',
  'an array that a class changes': 'class k { append($list, 2) } $list = [1] include k notice($list)',
  "YAML's anchors":
    'class o { $same = $list } $list = [1] $other = [1] include o if $a { notice(yaml([$o::same, if $b { $list } else { $other }])) }',
  'a function with state': 'class k { notice(counter()) } if $a { counter() } include k notice(counter())',
  'a secret':
    "class k { $p = Sensitive('hunter-two') notify { x: message => $p } } class o { $c = join(['hunter', 'two'], '-') notify { y: message => md5($c) } } if $a { include k } include o",
  'warnings that are given once': 'class k { notice(empty(1)) } if $a { notice(empty(2)) } include k',
  'titles that never come again':
    'define d { notify { "n${title}": message => upcase(x) } } d { "${trusted[certname]}": }',
  'an early return': 'class k { $x = 1 if $a { return() } $y = 2 } include k notice(getvar("k::y"), $k::x)',
};

const nodeOf = ([a, b], number) => ({
  certname: `n${number}`,
  facts: JSON.stringify({ values: { a, b, deep: { same: 1, b } } }),
});

test.each(Object.entries(SITES))('a kept statement follows %s', (_, site) => {
  const [fleets, before] = [
    fc.array(fc.tuple(fc.boolean(), fc.boolean()), { minLength: 8, maxLength: 8 }),
    { ...reuseUsage },
  ];
  let compiled = 0;
  const check = (facts) => {
    const environment = environmentOf({ ...FILES, 'manifests/site.pp': site });
    // Each kind of node comes several times in a row, so that its statements are kept before the next comes.
    for (const node of facts.flatMap((one) => [one, one, one]).map(nodeOf)) {
      const { plain, reused } = observeBoth(environment, node);
      expect(reused).toEqual(plain);
      compiled += Number(plain.runs[0].ok);
    }
  };
  fc.assert(fc.property(fleets, check), { ...SEEDED, numRuns: 3 });
  expect(compiled).toBeGreaterThan(36);
  expect(reuseUsage.statements).toBeGreaterThan(before.statements);
});

test('a class that is the same on every node is repeated as one statement', () => {
  const environment = environmentOf({ 'manifests/site.pp': 'class k { notice(1) notice(2) } include k' });
  const repeated = [1, 2, 3, 4].map((number) => {
    const before = reuseUsage.statements;
    observe(environment, nodeOf([true, true], number), true);
    return reuseUsage.statements - before;
  });
  expect(repeated).toEqual([0, 0, 1, 1]);
});

test.each([
  [10, 1],
  [40, 0],
])('after %i nodes that all differ, the first of them repeats %i statements', (count, expected) => {
  const environment = environmentOf({ 'manifests/site.pp': 'class k ($p = $a) {} include k' });
  for (const a of [0, ...Array(count).keys()]) observe(environment, nodeOf([a, true], a), true);
  const before = reuseUsage.statements;
  observe(environment, nodeOf([0, true], 0), true);
  expect(reuseUsage.statements - before).toBe(expected);
});

test('nodes that change a shared value cost few restarts', () => {
  const environment = environmentOf({
    ...FILES,
    'manifests/site.pp': SITES['an array that Ruby changes on some nodes'],
  });
  const before = reuseUsage.restarts;
  for (let number = 0; number < 200; number++) observe(environment, nodeOf([number % 5 === 4, true], number), true);
  expect(reuseUsage.restarts - before).toBeGreaterThan(0);
  expect(reuseUsage.restarts - before).toBeLessThan(6);
});
