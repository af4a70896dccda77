package dev.faultline.driver;

import dev.faultline.api.ApplicationProvider.ClientSetup;
import dev.faultline.api.Bundle;
import dev.faultline.api.ClientEmulator;
import dev.faultline.clients.load.Arrivals;
import dev.faultline.clients.load.ClosedLoop;
import dev.faultline.clients.load.LoadGenerator;
import dev.faultline.clients.load.OpenLoop;
import dev.faultline.clients.load.Outlet;
import dev.faultline.core.Clock;
import dev.faultline.core.Deployment;
import dev.faultline.core.Fingerprint;
import dev.faultline.core.Report;
import dev.faultline.core.Wire;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.crypto.ClientSignatures;
import dev.faultline.core.crypto.Crypto;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Workload;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Connects a {@link LoadGenerator} to the plan, the wire and the recording. */
final class Load implements Outlet, Sites.Clients {
    /** Takes the generator's requests as events, and what the safety check needs of them. */
    interface Books extends Recorder {
        /** Once for each bundle. */
        void sent(long sequence, long requestsHash);

        void accepted(long sequence, long repliesHash);

        void clientSaw(String anomaly);
    }

    /** Generator g numbers its requests from g times this. The numbers stay exact in JSON. */
    private static final long REQUEST_NUMBERS = 100_000_000_000_000L;

    private static final Codec<Bundle> BUNDLES = Codec.of(Bundle.class);
    private static final Codec<Bundle.Reply> REPLIES = Codec.of(Bundle.Reply.class);

    /** Small enough that a draw below zero, which would shift the mean, is one in 30,000. */
    private static final double NORMAL_DEVIATION = 0.25;

    private final int replicas;
    private final Sites sites;
    private final Books books;
    private final long firstNumber;
    /** The site of the first client, which follows that of the last one of the generator before. */
    private final int firstSite;

    private final int siteCount;
    private final Optional<ClientSignatures> signatures;
    private final Arrivals arrivals;
    private final LoadGenerator generator;
    private @Nullable Rates rates;
    private Workload workload;
    private long bundlesSent;

    /** {@code clock} counts from time zero, and {@code reports} takes what the sites measure. */
    Load(
            Deployment deployment,
            int self,
            Wire wire,
            Crypto crypto,
            Books books,
            Clock clock,
            BiConsumer<Integer, Report> reports) {
        this.books = books;
        signatures = deployment.clientSignatures(crypto);
        ExperimentPlan plan = deployment.plan();
        replicas = plan.replicas();
        workload = plan.workload();
        int generators = workload.generators();
        firstNumber = self * REQUEST_NUMBERS;
        siteCount = plan.network().regions().sites();
        int allClients = mostClients(workload);
        firstSite = clientsBefore(self, allClients) % siteCount;
        int clients = clientsBefore(self + 1, allClients) - clientsBefore(self, allClients);
        long start = -plan.warmup().toNanos();
        ClientSetup setup = setup(deployment, self, generators == 1 ? "clients" : "clients of " + self);
        arrivals = switch (workload.pacing()) {
            case Workload.ClosedLoop _ -> new ClosedLoop(clients, start);
            case Workload.OpenLoop open -> {
                rates = new Rates(open, start);
                // All generators draw the same times, and take them in turn.
                DoubleSupplier configured =
                        gaps(open.arrivals(), deployment.randomness().stream(plan.seed(), "arrivals"));
                ClientSetup common = generators == 1 ? setup : setup(deployment, self, "gaps");
                yield new OpenLoop(rates.steps(), deployment.application().gaps(common, configured), self, generators);
            }
        };
        var settings = new LoadGenerator.Settings(
                replicas, deployment.replyQuorum(), workload.payloadBytes(), clients, siteCount, self, generators);
        IntFunction<ClientEmulator> emulators = deployment.application().createClients(setup);
        generator = new LoadGenerator(settings, arrivals, id -> emulators.apply(id * generators + self), this);
        sites = new Sites(deployment, self, wire, clock, this, reports);
    }

    private ClientSetup setup(Deployment deployment, int self, String stream) {
        return new ClientSetup(
                deployment.applicationParameters(),
                workload.payloadBytes(),
                deployment.randomness().stream(deployment.plan().seed(), stream),
                books::clientSaw,
                self,
                workload.generators());
    }

    private int clientsBefore(int index, int allClients) {
        return (int) ((long) allClients * index / workload.generators());
    }

    private int placed(int site) {
        return (firstSite + site) % siteCount;
    }

    /** The limit also spreads a closed loop's clients evenly over the sites. */
    private static int mostClients(Workload workload) {
        int most = workload.clients().orElse(Integer.MAX_VALUE);
        return workload.pacing() instanceof Workload.ClosedLoop(int concurrency) ? Math.min(most, concurrency) : most;
    }

    private static DoubleSupplier gaps(Workload.Arrivals distribution, RandomGenerator random) {
        return switch (distribution) {
            case CONSTANT -> () -> 1;
            case UNIFORM -> () -> random.nextDouble(2);
            case NORMAL -> () -> Math.max(0, random.nextGaussian(1, NORMAL_DEVIATION));
            case POISSON -> random::nextExponential;
        };
    }

    LoadGenerator generator() {
        return generator;
    }

    Sites sites() {
        return sites;
    }

    @Override
    public void receive(int replica, ByteBuffer reply, long now) {
        generator.onReply(replica, REPLIES.decode(reply), now);
    }

    @Override
    public int siteOf(ByteBuffer reply) {
        return placed(generator.siteOf(REPLIES.decode(reply).sequence()));
    }

    /** Does what is due, and returns when more will be. No reply counts after {@code drainEnd}. */
    long work(long now, long drainEnd) {
        if (now <= drainEnd) {
            sites.deliver(now);
        }
        return Math.min(generator.work(now), sites.endTurn());
    }

    void edit(Workload edited, long now) {
        if (!edited.equals(workload) && rates != null && edited.pacing() instanceof Workload.OpenLoop pacing) {
            rates.replaceFrom(now, pacing);
            ((OpenLoop) arrivals).reschedule(rates.steps());
            workload = edited;
        }
    }

    /** The workload with its live edits as stages. */
    Workload asItHappened() {
        return rates != null && workload.pacing() instanceof Workload.OpenLoop pacing
                ? workload.withPacing(rates.asStages(pacing.arrivals()))
                : workload;
    }

    @Override
    public void send(int site, Bundle bundle, IntPredicate wanted) {
        if (bundle.sequence() == bundlesSent) {
            books.sent(bundlesSent++, Fingerprint.of(bundle.requests()));
        }
        byte[] message =
                BUNDLES.encode(signatures.map(signer -> signer.sign(bundle)).orElse(bundle));
        for (int replica = 0; replica < replicas; replica++) {
            if (wanted.test(replica)) {
                sites.wireOf(placed(site)).send(replica, message);
            }
        }
    }

    @Override
    public void offered(int site, long firstRequest, long[] intended, long sent, boolean heldBack) {
        books.record(new RunEvent.Offered(firstNumber + firstRequest, intended, sent, heldBack, placed(site)));
    }

    @Override
    public void neverSent(long firstRequest, long[] intended) {
        offered(0, firstRequest, intended, RunEvent.Offered.NEVER_SENT, true);
    }

    @Override
    public void accepted(Bundle.Reply reply) {
        books.accepted(reply.sequence(), Fingerprint.of(reply.replies()));
    }

    @Override
    public void confirmed(long firstRequest, long[] intended, long at) {
        books.record(new RunEvent.Confirmed(firstNumber + firstRequest, intended, at));
    }
}
