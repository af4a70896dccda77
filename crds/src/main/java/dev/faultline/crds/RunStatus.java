package dev.faultline.crds;

import dev.faultline.model.control.RunState.Phase;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the status of every kind has. */
public interface RunStatus {
    Phase phase();

    @Nullable
    String problem();

    @Nullable
    String message();

    @Nullable
    List<Condition> conditions();
}
