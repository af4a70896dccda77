package dev.faultline.orchestrator;

import dev.faultline.core.Conditions;
import dev.faultline.replica.control.Finding;
import dev.faultline.replica.control.Lane;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The netem containers of a run's pods; node n's is in the orchestrator's own, and those after it are the other
 * load generators'. It keeps what each must be told, and
 * tells it again on every new connection. Any thread may call it, and it calls back without its lock.
 */
final class NetemEngine implements LinkEngine {
    /** An order that awaits its confirmation, and the first version of the conditions that depends on it. */
    private record Owed(Order.Shape order, long version) {}

    /** One node's place, which outlives its containers and their connections. */
    private static final class Seat {
        final Set<Long> incarnations = new HashSet<>();
        final Deque<Owed> owed = new ArrayDeque<>();
        long incarnation;

        @Nullable
        Finding finding;

        @Nullable
        Consumer<Order> container;

        @Nullable
        Conditions conditions;

        @Nullable
        List<Lane> ordered;

        @Nullable
        List<Lane> confirmed;

        long inForce() {
            return owed.stream().mapToLong(order -> order.version() - 1).min().orElse(Long.MAX_VALUE);
        }
    }

    private final int replicas;
    private final List<Seat> seats;
    private final Map<Integer, String> hosts = new TreeMap<>();
    private volatile Runnable progress;
    private volatile Consumer<String> failure = _ -> {};
    private volatile IntConsumer restarted = _ -> {};
    private long serial;
    private boolean dismissed;

    /** @param progress hears of each container that answers, until {@link #watch} replaces it */
    NetemEngine(int replicas, int generators, Runnable progress) {
        this.replicas = replicas;
        this.progress = progress;
        seats = Stream.generate(Seat::new).limit((long) replicas + generators).toList();
    }

    /** Serves one container until it leaves. */
    void serve(Contact contact) throws IOException {
        int node = contact.replica() == Finding.LOAD_GENERATOR ? replicas : contact.replica();
        Consumer<Order> container = contact::send;
        if (!connected(node, contact.hello(), container)) {
            contact.dismiss();
            return;
        }
        try {
            contact.listen(notice -> heard(node, container, notice));
        } finally {
            lost(node, container);
        }
    }

    /** Returns false for a container that is not wanted. */
    boolean connected(int node, Notice.Hello hello, Consumer<Order> container) {
        Finding finding = hello.netem().orElse(null);
        if (finding == null || node < 0 || node >= seats.size()) {
            return false;
        }
        if (isNewInItsPod(node, hello.incarnation(), finding)) {
            restarted.accept(node);
        }
        if (!seat(node, hello.incarnation(), finding, container)) {
            return false;
        }
        finding.whyNoNetem().ifPresent(why -> fail(node, why));
        progress.run();
        return true;
    }

    private synchronized boolean isNewInItsPod(int node, long incarnation, Finding finding) {
        return finding.host().equals(hosts.get(node)) && seats.get(node).incarnation != incarnation;
    }

    private synchronized boolean seat(int node, long incarnation, Finding finding, Consumer<Order> container) {
        Seat seat = seats.get(node);
        // A replaced pod that still runs must not take the seat back.
        if (dismissed || (!seat.incarnations.add(incarnation) && incarnation != seat.incarnation)) {
            return false;
        }
        seat.incarnation = incarnation;
        seat.finding = finding;
        seat.container = container;
        seat.ordered = null;
        seat.confirmed = null;
        // The address may be that of another node's pod, which is then gone.
        hosts.values().remove(finding.host());
        hosts.put(node, finding.host());
        IntStream.range(0, seats.size()).forEach(this::order);
        return true;
    }

    void heard(int node, Consumer<Order> container, Notice notice) {
        if (notice instanceof Notice.Shaped(long done)) {
            confirm(seats.get(node), container, done);
            progress.run();
        } else if (notice instanceof Notice.CannotShape(String cause)) {
            fail(node, cause);
        }
    }

    private synchronized void confirm(Seat seat, Consumer<Order> container, long done) {
        while (container.equals(seat.container)
                && !seat.owed.isEmpty()
                && seat.owed.getFirst().order().serial() <= done) {
            seat.confirmed = seat.owed.removeFirst().order().lanes();
        }
    }

    synchronized void lost(int node, Consumer<Order> container) {
        Seat seat = seats.get(node);
        if (container.equals(seat.container)) {
            seat.container = null;
        }
    }

    private void fail(int node, String cause) {
        failure.accept("netem cannot shape the links of " + name(node) + ": " + cause);
    }

    private String name(int node) {
        return node < replicas
                ? "replica " + node
                : node == replicas ? "the orchestrator" : "load generator " + (node - replicas);
    }

    synchronized Optional<EngineChoice> choice() {
        return EngineChoice.of(
                seats.stream().flatMap(seat -> Stream.ofNullable(seat.finding)).toList(), seats.size());
    }

    /** The pods whose containers have yet to answer for the first time. */
    synchronized List<String> awaited() {
        return IntStream.range(0, seats.size())
                .filter(node -> seats.get(node).finding == null)
                .mapToObj(this::name)
                .toList();
    }

    /** Sends the containers away, those of later pods too. */
    synchronized void dismiss() {
        dismissed = true;
        for (Seat seat : seats) {
            if (seat.container != null) {
                seat.container.accept(new Order.Dismiss());
            }
        }
    }

    @Override
    public void watch(Runnable onProgress, Consumer<String> onFailure, IntConsumer onRestart) {
        restarted = onRestart;
        progress = onProgress;
        failure = onFailure;
    }

    @Override
    public synchronized Conditions take(int node, Conditions conditions) {
        for (int each = node; each < (node == replicas ? seats.size() : node + 1); each++) {
            seats.get(each).conditions = conditions;
            order(each);
        }
        return conditions.unshaped();
    }

    private void order(int node) {
        Seat seat = seats.get(node);
        Conditions conditions = seat.conditions;
        if (conditions == null) {
            return;
        }
        var lanes = new ArrayList<Lane>();
        hosts.forEach((peer, host) -> {
            if (peer != node && Math.min(peer, node) < replicas) {
                lanes.add(new Lane(peer, host, conditions.links().get(peer).shape()));
            }
        });
        if (lanes.equals(seat.ordered)) {
            return;
        }
        seat.ordered = lanes;
        var order = new Order.Shape(++serial, lanes);
        // An absent container is told the latest as it returns, so its oldest debt stands for all.
        if (seat.container != null || seat.owed.isEmpty()) {
            seat.owed.add(new Owed(order, conditions.version()));
        }
        if (seat.container != null) {
            seat.container.accept(order);
        }
    }

    @Override
    public synchronized long inForce(int replica) {
        return seats.subList(replicas, seats.size()).stream()
                .mapToLong(Seat::inForce)
                .reduce(seats.get(replica).inForce(), Math::min);
    }

    /** It does not wait for another node's container that is absent, whose pod may never come back. */
    @Override
    public synchronized boolean covers(int replica, Optional<String> listening) {
        Seat own = seats.get(replica);
        String host = hosts.get(replica);
        return listening.filter(address -> address.equals(host)).isPresent()
                && own.container != null
                && own.confirmed != null
                && seats.stream()
                        .filter(seat -> !seat.equals(own) && seat.container != null)
                        .allMatch(seat -> seat.confirmed != null
                                && seat.confirmed.stream()
                                        .anyMatch(lane -> lane.peer() == replica
                                                && lane.host().equals(host)));
    }
}
