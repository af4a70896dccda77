package dev.faultline.driver;

import dev.faultline.core.Conditions;
import dev.faultline.core.codec.Codec;
import dev.faultline.model.plan.Workload;
import dev.faultline.model.status.Progress.Stage;
import java.util.List;
import java.util.Set;

/** From a run to one of its other load generators. */
public sealed interface Directive {
    Codec<Directive> CODEC = Codec.light(Directive.class, Set.of());

    /** Asks for a {@link Dispatch.Time}. */
    record TellTime(long askedAt) implements Directive {}

    /** The links of all nodes, for a generator whose clients are at several sites. */
    record Place(List<List<Conditions.Outgoing>> links) implements Directive {}

    /** What the run asks of its load now. Times count from time zero. */
    record Course(Stage stage, Workload workload, long loadEnd, long drainEnd) {}

    /** The first one starts the load. {@code clockAtZero} is on the generator's own clock. */
    record Follow(long clockAtZero, Course course) implements Directive {}
}
