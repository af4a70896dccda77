package dev.faultline.operator.status;

import dev.faultline.crds.Problem;
import dev.faultline.crds.RunStatus;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.control.RunState.Phase;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Events that a change of status is worth: each new problem, each new phase, and the verdict. */
public final class Events {
    private static final String NORMAL = "Normal";
    private static final String WARNING = "Warning";

    private final HasMetadata resource;
    private final String now;

    private Events(HasMetadata resource, Instant now) {
        this.resource = resource;
        this.now = now.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** The same change of the same version gives the same names, so that repeating it adds no Event. */
    public static List<Event> of(CustomResource<?, ? extends RunStatus> resource, RunStatus next, Instant now) {
        var events = new Events(resource, now);
        RunStatus previous = resource.getStatus();
        List<Event> news = new ArrayList<>();
        if (next.phase() != (previous == null ? Phase.Pending : previous.phase())) {
            events.ofPhase(next).ifPresent(news::add);
        }
        String problem = next.problem();
        if (problem != null
                && (previous == null
                        || !problem.equals(previous.problem())
                        || !Objects.equals(next.message(), previous.message()))) {
            news.add(events.event(WARNING, problem, Objects.toString(next.message(), problem)));
        } else if (operatorError(previous).isEmpty()) {
            operatorError(next)
                    .ifPresent(ready -> news.add(events.event(WARNING, ready.getReason(), ready.getMessage())));
        }
        return news;
    }

    /** Also of a resource that has ended, whose problem is final. */
    public static Optional<Condition> operatorError(@Nullable RunStatus status) {
        return Optional.ofNullable(status)
                .flatMap(known -> condition(known, "Ready"))
                .filter(ready -> Problem.OperatorError.name().equals(ready.getReason()));
    }

    /** An end with a problem is told by that. */
    private Optional<Event> ofPhase(RunStatus next) {
        if (condition(next, "Complete").filter(Events::holds).isEmpty()) {
            return Optional.of(event(NORMAL, next.phase().name(), "the phase is now " + next.phase()));
        }
        return condition(next, "Passed")
                .filter(_ -> next.problem() == null)
                .map(passed -> event(holds(passed) ? NORMAL : WARNING, passed.getReason(), passed.getMessage()));
    }

    private static Optional<Condition> condition(RunStatus status, String type) {
        return Objects.requireNonNullElse(status.conditions(), List.<Condition>of()).stream()
                .filter(condition -> type.equals(condition.getType()))
                .findFirst();
    }

    private static boolean holds(Condition condition) {
        return "True".equals(condition.getStatus());
    }

    private Event event(String type, String reason, String message) {
        ObjectMeta metadata = resource.getMetadata();
        String change = Integer.toHexString(Objects.hash(metadata.getResourceVersion(), reason, message));
        return new EventBuilder()
                .withNewMetadata()
                .withName(RunLabels.run(metadata.getName(), metadata.getUid()) + "." + change)
                .withNamespace(metadata.getNamespace())
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withNamespace(metadata.getNamespace())
                .withName(metadata.getName())
                .withUid(metadata.getUid())
                .endInvolvedObject()
                .withNewSource(RunLabels.OPERATOR, null)
                .withType(type)
                .withReason(reason)
                .withMessage(message)
                .withCount(1)
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .build();
    }
}
