package dev.faultline.clients.load;

import dev.faultline.api.Bundle;
import dev.faultline.api.ClientEmulator;
import dev.faultline.api.Frames;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.IntFunction;

/**
 * Sends what is due to all replicas, retries it, and confirms it once a quorum of replies match. Times count from time
 * zero. A request that must wait, for a client or for room in the window, keeps its intended time.
 */
public final class LoadGenerator {
    /** {@code clients} is the most that may have a request outstanding. They are spread over {@code sites}. */
    public record Settings(
            int replicas, int replyQuorum, int payloadBytes, int clients, int sites, int generator, int generators) {
        /** Those of a run's only generator. */
        public Settings(int replicas, int replyQuorum, int payloadBytes, int clients, int sites) {
            this(replicas, replyQuorum, payloadBytes, clients, sites, 0, 1);
        }
    }

    /** Two fit in a batch of the default size, and in a frame, which halves the signatures of a busy protocol. */
    private static final int BUNDLE_BYTES = 120 << 10;

    /** Keeps a bundle of empty requests to a size whose bookkeeping is small. */
    private static final int MIN_REQUEST_WEIGHT = 32;

    private static final int MAX_REQUESTS = BUNDLE_BYTES / MIN_REQUEST_WEIGHT;

    /** Replies must be read, and so timed, while a backlog goes out. */
    private static final int MAX_BUNDLES_PER_TURN = 4;

    /** Open-loop requests that follow a bundle this closely wait for the next, which bounds the work per second. */
    private static final long BUNDLE_SPACING = Duration.ofNanos(100_000).toNanos();

    private final Settings settings;
    private final Arrivals arrivals;
    private final ClientPool clients;
    private final Outlet outlet;
    private final int windowBytes;
    private final SequencedMap<Long, Outstanding> outstanding = new LinkedHashMap<>();
    private final Retries retries = new Retries();
    private final Frames.Writer requests = new Frames.Writer();
    private final long[] intended = new long[MAX_REQUESTS];
    private final ClientEmulator[] senders = new ClientEmulator[MAX_REQUESTS];

    private long nextSequence;
    private long nextRequest;
    private long windowEnd;
    private long end = Arrivals.NEVER;
    private long lastIntended = Long.MIN_VALUE;
    private long quietUntil = Long.MIN_VALUE;
    private long blockedUntil = Long.MIN_VALUE;

    public LoadGenerator(Settings settings, Arrivals arrivals, IntFunction<ClientEmulator> emulators, Outlet outlet) {
        this.settings = settings;
        this.arrivals = arrivals;
        this.outlet = outlet;
        windowBytes = Bundle.WINDOW_BYTES / settings.generators();
        clients = new ClientPool(emulators, settings.clients(), settings.sites());
    }

    /** Lets no request be due from this time on, or from just after the last one sent. Returns the time that holds. */
    public long endAt(long time) {
        end = Math.max(time, lastIntended + 1);
        return end;
    }

    /** Whether every request before the end has been sent and confirmed. */
    public boolean isDrained() {
        return outstanding.isEmpty() && arrivals.next() >= end;
    }

    /** Sends and retries what is due, and returns when more will be. */
    public long work(long now) {
        wakeClients(now);
        for (int sent = 0; sent < MAX_BUNDLES_PER_TURN && now >= nextSend(); sent++) {
            sendBundle(now);
        }
        for (int sent = 0; sent < MAX_BUNDLES_PER_TURN && retries.anyDue(now); sent++) {
            transmit(retries.take(now), now);
        }
        return Math.min(Math.min(nextSend(), retries.next(now)), clients.nextWaking());
    }

    private void wakeClients(long now) {
        for (long time = clients.nextWaking(); time <= now; time = clients.nextWaking()) {
            noteIfBlocked(time);
            clients.wakeNext();
            arrivals.onReady(1, time);
        }
    }

    private void noteIfBlocked(long now) {
        if (!hasRoom()) {
            blockedUntil = now;
        }
    }

    private long nextSend() {
        return arrivals.next() < end && hasRoom() ? Math.max(arrivals.next(), quietUntil) : Arrivals.NEVER;
    }

    private boolean hasRoom() {
        return clients.anyFree() && (outstanding.isEmpty() || windowEnd - oldest().windowStart < windowBytes);
    }

    private Outstanding oldest() {
        return outstanding.firstEntry().getValue();
    }

    private void sendBundle(long now) {
        long before = sameSideAsNext(Math.min(now + 1, end));
        int count = 0;
        int weight = 0;
        int site = clients.nextSite();
        while (weight < BUNDLE_BYTES && arrivals.next() < before && clients.anyFree(site)) {
            intended[count] = arrivals.next();
            arrivals.advance();
            senders[count] = clients.acquire(site);
            senders[count++].nextRequest(requests.begin());
            // A short request may have a reply as long as the payload, and replicas keep those.
            weight += Math.max(MIN_REQUEST_WEIGHT, Integer.BYTES + Math.max(requests.end(), settings.payloadBytes()));
        }
        long confirmedBelow = outstanding.isEmpty() ? nextSequence : oldest().sequence();
        var waiting = new Outstanding(
                new Bundle(settings.generator(), nextSequence++, confirmedBelow, requests.finish()),
                site,
                nextRequest,
                Arrays.copyOf(intended, count),
                Arrays.copyOf(senders, count),
                windowEnd,
                settings.replicas());
        outstanding.put(waiting.sequence(), waiting);
        nextRequest += count;
        windowEnd += Bundle.OVERHEAD_BYTES + weight;
        lastIntended = intended[count - 1];
        if (arrivals instanceof OpenLoop && arrivals.next() > now) {
            quietUntil = now + BUNDLE_SPACING;
        }
        outlet.offered(site, waiting.firstRequest, waiting.intended, now, intended[0] < blockedUntil);
        transmit(waiting, now);
    }

    /** Keeps requests of the warm-up and measured ones in separate bundles. */
    private long sameSideAsNext(long before) {
        return arrivals.next() < 0 ? Math.min(before, 0) : before;
    }

    private void transmit(Outstanding waiting, long now) {
        retries.onSent(waiting, now);
        outlet.send(waiting.site, waiting.bundle, waiting::lacksReplyOf);
    }

    /** The site whose clients wait for this bundle; any, if none does. */
    public int siteOf(long sequence) {
        Outstanding waiting = outstanding.get(sequence);
        return waiting == null ? (int) Math.floorMod(sequence, (long) settings.sites()) : waiting.site;
    }

    public void onReply(int replica, Bundle.Reply reply, long now) {
        Outstanding waiting = outstanding.get(reply.sequence());
        if (waiting == null || waiting.addReply(replica, reply.replies()) < settings.replyQuorum()) {
            return;
        }
        outlet.accepted(reply);
        wakeClients(now);
        noteIfBlocked(now);
        int ready = 0;
        var replies = new Frames.Reader(reply.replies());
        for (ClientEmulator client : waiting.clients) {
            if (!replies.advance()) {
                throw new IllegalStateException("a quorum gave too few replies to bundle " + reply.sequence());
            }
            client.onReply(replies.frame());
            ready += clients.release(client, waiting.site, now) ? 1 : 0;
        }
        outstanding.remove(reply.sequence());
        retries.onConfirmed(waiting);
        if (ready > 0) {
            arrivals.onReady(ready, now);
        }
        outlet.confirmed(waiting.firstRequest, waiting.intended, now);
    }

    /** Accounts for the requests that were due before the end and never sent. The end must have been set. */
    public void abandon() {
        while (arrivals.next() < end) {
            long before = sameSideAsNext(end);
            int count = 0;
            for (; count < MAX_REQUESTS && arrivals.next() < before; arrivals.advance()) {
                intended[count++] = arrivals.next();
            }
            outlet.neverSent(nextRequest, Arrays.copyOf(intended, count));
            nextRequest += count;
        }
    }
}
