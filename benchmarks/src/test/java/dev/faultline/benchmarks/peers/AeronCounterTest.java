package dev.faultline.benchmarks.peers;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class AeronCounterTest {
    @Test
    void buffersThatTheKernelWouldShrinkAreRefused() {
        assertThatCode(() -> AeronCounter.requireSocketBuffers(4096)).doesNotThrowAnyException();
        assertThatThrownBy(() -> AeronCounter.requireSocketBuffers(Integer.MAX_VALUE))
                .hasMessageContaining("net.core.rmem_max=" + Integer.MAX_VALUE);
    }
}
