package dev.faultline.model.planning;

import dev.faultline.model.BadInput;
import dev.faultline.model.plan.Link;
import dev.faultline.model.plan.Network;
import dev.faultline.model.spec.LinkFields;
import dev.faultline.model.spec.NetworkSpec;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The link fields that are present at one place: in {@code spec.network}, in its clients, or in a fault. */
record LinkPlanner(
        Optional<Duration> latency,
        Optional<Duration> jitter,
        Optional<Link.Distribution> distribution,
        Optional<Double> loss,
        Optional<Long> bitsPerSecond) {

    static LinkPlanner read(Field field, LinkFields spec) {
        field.in("duplicate").unsupported(spec.duplicate(), "remove it");
        field.in("corrupt").unsupported(spec.corrupt(), "remove it");
        field.in("reorder").unsupported(spec.reorder(), "remove it");
        return new LinkPlanner(
                field.in("latency").duration(spec.latency()),
                field.in("jitter").duration(spec.jitter()),
                field.in("distribution").choice(spec.distribution(), Link.Distribution.class),
                field.in("loss").share(spec.loss()),
                field.in("bandwidth").bandwidth(spec.bandwidth()));
    }

    static Network network(Field field, @Nullable NetworkSpec spec) {
        if (spec == null) {
            return new Network(Link.PLAIN, Link.PLAIN, Network.Engine.AUTO);
        }
        field.in("regions").unsupported(spec.regions(), "use a network fault with peers to slow some links");
        Field engine = field.in("engine");
        if ("netem".equals(spec.engine())) {
            throw BadInput.unsupported(engine.path(), "the netem engine", "use auto or userspace");
        }
        return new Network(
                read(field, spec).link(),
                spec.clients() == null
                        ? Link.PLAIN
                        : read(field.in("clients"), spec.clients()).link(),
                engine.choice(spec.engine(), Network.Engine.class).orElse(Network.Engine.AUTO));
    }

    boolean isEmpty() {
        return Stream.of(latency, jitter, distribution, loss, bitsPerSecond).allMatch(Optional::isEmpty);
    }

    private Link link() {
        return new Link(
                latency.orElse(Link.PLAIN.latency()),
                jitter.orElse(Link.PLAIN.jitter()),
                distribution.orElse(Link.PLAIN.distribution()),
                loss.orElse(Link.PLAIN.loss()),
                bitsPerSecond);
    }
}
