package dev.faultline.replica;

import dev.faultline.replica.control.Jvm;
import dev.faultline.replica.control.Setting;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Many distributions let only an ancestor open a process's memory, and a local run's injector is none. */
final class Yama {
    private static final Path SCOPE = Path.of("/proc/sys/kernel/yama/ptrace_scope");
    private static final int PR_SET_PTRACER = 0x59616d61;

    private Yama() {}

    /** What the replica's JVM needs for {@link #admitInjector}. Elsewhere it would only slow the start. */
    static List<String> jvmOptions() {
        return tracer().isPresent() ? List.of(Jvm.NATIVE_ACCESS) : List.of();
    }

    private static Optional<Long> tracer() {
        return Setting.TRACER.find().filter(_ -> Files.exists(SCOPE)).map(Long::parseLong);
    }

    /** Admits the descendants of the run's own process. If that fails, the injector says that it has no permission. */
    static void admitInjector() {
        tracer().ifPresent(Yama::admit);
    }

    @SuppressWarnings("restricted")
    private static void admit(long tracer) {
        Linker linker = Linker.nativeLinker();
        try {
            linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("prctl"),
                            FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG),
                            Linker.Option.firstVariadicArg(1))
                    .invokeExact(PR_SET_PTRACER, tracer);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call prctl", e);
        }
    }
}
