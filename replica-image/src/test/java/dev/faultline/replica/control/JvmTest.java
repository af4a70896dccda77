package dev.faultline.replica.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JvmTest {
    @Test
    void defaultsGiveWayOnlyToTheOptionsThatWouldClashWithThem() {
        assertThat(Jvm.replica(List.of("-Dx=1"))).contains("-XX:+UseSerialGC", "-Xms48m", "-Dx=1");
        assertThat(Jvm.replica(List.of("-XX:+UseZGC"))).contains("-Xms48m").doesNotContain("-XX:+UseSerialGC");
        assertThat(Jvm.replica(List.of("-Xmx64m"))).contains("-XX:+UseSerialGC").doesNotContain("-Xms48m");
    }

    @Test
    void namingTheSerialCollectorKeepsItsHeapKeeper() {
        assertThat(Jvm.replica(List.of("-XX:+UseSerialGC"))).contains(HeapKeeper.OPTION);
    }
}
