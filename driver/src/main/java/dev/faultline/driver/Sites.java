package dev.faultline.driver;

import dev.faultline.core.Clock;
import dev.faultline.core.Deployment;
import dev.faultline.core.Node;
import dev.faultline.core.Report;
import dev.faultline.core.Wire;
import dev.faultline.core.link.Links;
import dev.faultline.core.link.Prober;
import dev.faultline.driver.faults.Topology;
import dev.faultline.model.plan.ExperimentPlan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * The places that clients send from. All share one load generator's connections. With one site those are shaped like any
 * other; with several they stay plain, and each site's messages are held here, in both directions.
 */
final class Sites {
    /** The clients, as the sites see them. */
    interface Clients {
        void receive(int replica, ByteBuffer reply, long now);

        int siteOf(ByteBuffer reply);
    }

    private final int replicas;
    private final Clients clients;
    private final List<Site> sites = new ArrayList<>();
    private long now;

    /** {@code reports} takes a site's node and what it measured. */
    Sites(
            Deployment deployment,
            int generator,
            Wire wire,
            Clock clock,
            Clients clients,
            BiConsumer<Integer, Report> reports) {
        ExperimentPlan plan = deployment.plan();
        replicas = plan.replicas();
        this.clients = clients;
        for (int site = 0; site < plan.network().regions().sites(); site++) {
            sites.add(new Site(replicas + site, generator, deployment, wire, clock, reports));
        }
    }

    void configure(Topology topology) {
        if (sites.size() > 1) {
            sites.forEach(site -> site.configure(topology));
        }
    }

    Wire wireOf(int site) {
        return sites.get(site).outward;
    }

    void receive(int replica, ByteBuffer message, long now) {
        this.now = now;
        if (sites.size() == 1) {
            sites.getFirst().arrive(replica, message);
            return;
        }
        OptionalInt asker = Prober.asker(message);
        int site = asker.isPresent() ? asker.getAsInt() - replicas : clients.siteOf(message.duplicate());
        byte[] held = new byte[message.remaining()];
        message.get(held);
        sites.get(site).inward.send(replica, held);
    }

    /** Hands the clients what has arrived by now. */
    void deliver(long now) {
        this.now = now;
        for (Site site : sites) {
            site.inward.release();
        }
    }

    /** Sends what is due, and returns when more will be due in either direction. */
    long endTurn() {
        long next = Node.NEVER;
        for (Site site : sites) {
            next = Math.min(next, site.prober.work());
            next = Math.min(next, Math.min(site.outward.release(), site.inward.nextArrival()));
        }
        return next;
    }

    /** The messages dropped here, in either direction, because a queue was full. */
    long overflowed() {
        return sites.stream()
                .mapToLong(site -> site.outward.overflowed() + site.inward.overflowed())
                .sum();
    }

    private final class Site {
        final int node;
        final Links outward;
        /** Its links are numbered by their senders. */
        final Links inward;

        final Prober prober;

        Site(
                int node,
                int generator,
                Deployment deployment,
                Wire wire,
                Clock clock,
                BiConsumer<Integer, Report> reports) {
            this.node = node;
            long seed = deployment.plan().seed();
            int stream =
                    node + generator * deployment.plan().network().regions().sites();
            outward = new Links(stream, seed, deployment.randomness(), clock, wire);
            inward = new Links(
                    -stream, seed, deployment.randomness(), clock, (from, held) -> arrive(from, ByteBuffer.wrap(held)));
            int probed = generator == 0 ? deployment.probedReplicas() : 0;
            prober = new Prober(node, probed, outward, clock, trip -> reports.accept(node, trip));
        }

        void configure(Topology topology) {
            outward.configure(topology.links().get(node).subList(0, replicas));
            inward.configure(IntStream.range(0, replicas)
                    .mapToObj(replica -> topology.link(replica, node))
                    .toList());
        }

        void arrive(int replica, ByteBuffer message) {
            if (!prober.take(replica, message)) {
                clients.receive(replica, message, now);
            }
        }
    }
}
