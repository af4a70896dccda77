package dev.faultline.crds;

import dev.faultline.model.spec.FaultScheduleSpec;
import dev.faultline.model.spec.PartitionSpec;
import dev.faultline.model.spec.ShapingSpec;
import dev.faultline.model.spec.TargetSpec;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** Faults for any number of experiments. It has no status: each experiment reports what became of them. */
@Group("faultline.dev")
@Version("v1alpha1")
@SchemaSwap(originalType = TargetSpec.class, fieldName = "count", targetType = IntOrString.class)
@SchemaSwap(originalType = ShapingSpec.class, fieldName = "peers", targetType = IntOrString[].class)
@SchemaSwap(originalType = PartitionSpec.class, fieldName = "groups", targetType = IntOrString[][].class)
@SchemaSwap(originalType = PartitionSpec.class, fieldName = "links", targetType = IntOrString[][].class)
public final class FaultSchedule extends CustomResource<FaultScheduleSpec, Void> implements Namespaced {
    private static final long serialVersionUID = 1;
}
