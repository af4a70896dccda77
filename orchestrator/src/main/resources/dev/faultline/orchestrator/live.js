// Follows a run, and shows its figures and its replicas.

import {draw, linear, logarithmic, millis, number} from './charts.js';
import {$, call, element, say, showControls} from './controls.js';

const POLL_MS = 400, SECONDS_KEPT = 600;
const STAGES = {STARTING: 'starting', WARMING_UP: 'warming up', MEASURING: 'measuring', DRAINING: 'draining', COLLECTING: 'ending', ENDED: 'ended'};
const PROGRESS_CELLS = ['view', 'term', 'round', 'votedRound'];

let seconds = [];

const figure = (name, value) => element('div', '', element('dt', '', name), element('dd', '', value));

function messageTable(messages) {
  const head = element('tr', '', ...['a second', 'out', 'in', 'lost'].map(name => element('th', '', name)));
  return element('table', '', head, ...Object.entries(messages).map(([type, {sent, received, omitted}]) => element(
      'tr',
      sent + received + omitted ? '' : 'idle',
      element('td', '', type),
      element('td', '', number(sent)),
      element('td', '', number(received)),
      element('td', 'omitted', omitted ? number(omitted) : ''))));
}

function replicaCard({id, state, usage, messages, metrics}, live) {
  const isLeader = id === live.progress.leader, isDown = state !== 'started';
  const faults = new Set(live.spans.filter(span => span.toMs == null && span.replicas.includes(id)).map(span => span.kind));
  const badges = [...faults, ...isDown ? [state] : []].map(text => element('span', 'badge', text));
  const cell = PROGRESS_CELLS.find(name => name in metrics);
  return element(
      'article',
      [isLeader && 'leader', faults.size && 'faulty', isDown && 'down'].filter(Boolean).join(' '),
      element('h3', '', `Replica ${id}`, ...isLeader ? [element('span', 'badge leader', 'leader')] : [], ...badges),
      element('p', 'view', cell ? `${cell} ${metrics[cell].toLocaleString('en')}` : ''),
      element('dl', '',
          figure('CPU', usage ? `${Math.round(100 * usage.cores)}%` : '–'),
          figure('memory', usage?.memoryBytes ? `${Math.round(usage.memoryBytes / 2 ** 20)} MiB` : '–'),
          figure('Mbit/s out, in', usage ? [usage.sentBitsPerSecond, usage.receivedBitsPerSecond].map(bits => (bits / 1e6).toFixed(1)).join(', ') : '–')),
      messageTable(messages));
}

function show(live) {
  const {progress} = live, now = progress.elapsedMs / 1000;
  seconds = [...seconds, ...live.seconds].slice(-SECONDS_KEPT);
  document.title = `${live.experiment} · Faultline`;
  Object.entries({
    experiment: live.experiment,
    setting: `${live.algorithm} on ${live.replicas.length} replicas, f = ${live.tolerate}`,
    stage: STAGES[progress.stage],
    clock: `${Math.floor(now)} s`,
    throughput: progress.throughput == null ? '–' : Math.round(progress.throughput).toLocaleString('en'),
    p50: millis(progress.p50Ms),
    p99: millis(progress.p99Ms),
    leader: progress.leader ?? 'none',
  }).forEach(([id, text]) => $(id).textContent = text);
  draw($('latency-chart'), seconds, live.spans, now, logarithmic, [['first', 'p50Ms'], ['second', 'p99Ms']]);
  draw($('throughput-chart'), seconds, live.spans, now, linear, [['first', 'throughput'], ['second', 'offered']]);
  $('replicas').replaceChildren(...live.replicas.map(replica => replicaCard(replica, live)));
}

async function poll() {
  try {
    const [live, controls] = await Promise.all([call('GET', seconds.length ? `live?after=${seconds.at(-1).second}` : 'live'), call('GET', 'controls')]);
    show(live);
    showControls(controls, live);
    say('trouble', '');
  } catch (error) {
    say('trouble', error instanceof TypeError ? 'The run has ended, or is out of reach. This is how it was last seen.' : error.message);
  }
  setTimeout(poll, POLL_MS);
}

poll();
