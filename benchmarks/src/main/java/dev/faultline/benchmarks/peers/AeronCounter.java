package dev.faultline.benchmarks.peers;

import static java.util.stream.Collectors.joining;

import dev.faultline.benchmarks.Load;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.archive.Archive;
import io.aeron.archive.ArchiveThreadingMode;
import io.aeron.archive.client.AeronArchive;
import io.aeron.cluster.ClusteredMediaDriver;
import io.aeron.cluster.ConsensusModule;
import io.aeron.cluster.client.AeronCluster;
import io.aeron.cluster.codecs.CloseReason;
import io.aeron.cluster.service.ClientSession;
import io.aeron.cluster.service.Cluster;
import io.aeron.cluster.service.ClusteredService;
import io.aeron.cluster.service.ClusteredServiceContainer;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.Header;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;

/** Aeron Cluster. Its threads outnumber the cores, so they share duties, and park where its defaults would spin. */
record AeronCounter(Layout layout, Load load, int mtu) implements PeerSystem {
    private static final int INGRESS = 0;
    private static final int ARCHIVE = 4;
    private static final long LOG_RECORDING = 0;
    /** The most that its control channels take. */
    private static final int CONTROL_MTU = 8192;

    private static final int SOCKET_BUFFER = 4 << 20;
    private static final long KEPT_LOG_BYTES = 128 << 20;
    private static final String ANY_PORT = "aeron:udp?endpoint=" + Layout.HOST + ":0";
    private static final String TO_ARCHIVE = "aeron:ipc?term-length=1m";

    @Override
    public void serve(int replica) {
        MediaDriver.Context driver = driver(replica);
        var toArchive = new AeronArchive.Context()
                .aeronDirectoryName(driver.aeronDirectoryName())
                .controlRequestChannel(TO_ARCHIVE)
                .controlResponseChannel(TO_ARCHIVE);
        var _ = ClusteredMediaDriver.launch(
                driver,
                new Archive.Context()
                        .archiveDir(layout.storage("archive", replica).toFile())
                        .controlChannel("aeron:udp?endpoint=" + layout.endpoint(replica, ARCHIVE))
                        .localControlChannel(TO_ARCHIVE)
                        .replicationChannel(ANY_PORT)
                        .threadingMode(ArchiveThreadingMode.SHARED)
                        .idleStrategySupplier(this::idle)
                        .fileSyncLevel(0),
                new ConsensusModule.Context()
                        .clusterMemberId(replica)
                        .clusterMembers(IntStream.range(0, Layout.REPLICAS)
                                .mapToObj(this::member)
                                .collect(joining("|")))
                        .clusterDir(layout.storage("cluster", replica).toFile())
                        .ingressChannel("aeron:udp")
                        .logChannel("aeron:udp?term-length=64m|mtu=" + mtu)
                        .replicationChannel(ANY_PORT)
                        .archiveContext(toArchive.clone())
                        .idleStrategySupplier(this::idle));
        var _ = ClusteredServiceContainer.launch(new ClusteredServiceContainer.Context()
                .aeronDirectoryName(driver.aeronDirectoryName())
                .clusterDir(layout.storage("cluster", replica).toFile())
                .archiveContext(toArchive.clone())
                .idleStrategySupplier(this::idle)
                .clusteredService(new Counter(idle())));
        Thread.ofPlatform().daemon().start(() -> purgeLog(AeronArchive.connect(toArchive.clone())));
    }

    /** As Faultline shortens its log. Else it would take fresh memory all the time, which is slow in a virtual machine. */
    private static void purgeLog(AeronArchive archive) {
        int segment = Archive.Configuration.segmentFileLength();
        while (true) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
            boolean begun =
                    archive.listRecording(LOG_RECORDING, (_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _) -> {}) > 0;
            long end = begun ? archive.getRecordingPosition(LOG_RECORDING) : 0;
            long start = (end - KEPT_LOG_BYTES) / segment * segment;
            if (start > 0 && start > archive.getStartPosition(LOG_RECORDING)) {
                archive.purgeSegments(LOG_RECORDING, start);
            }
        }
    }

    private String member(int replica) {
        return IntStream.range(0, Layout.PORTS_PER_REPLICA)
                .mapToObj(use -> layout.endpoint(replica, use))
                .collect(joining(",", replica + ",", ""));
    }

    /** Aeron only warns if the kernel grants less. Its window then overruns the buffer, and it would lose unfairly. */
    static void requireSocketBuffers(int bytes) {
        try (var probe = new DatagramSocket(null)) {
            probe.setReceiveBufferSize(bytes);
            probe.setSendBufferSize(bytes);
            if (Math.min(probe.getReceiveBufferSize(), probe.getSendBufferSize()) < bytes) {
                throw new IllegalStateException(
                        "Aeron needs larger socket buffers than this kernel grants; as root, run: "
                                + "sysctl net.core.rmem_max=" + bytes + " net.core.wmem_max=" + bytes);
            }
        } catch (SocketException e) {
            throw new UncheckedIOException(e);
        }
    }

    private MediaDriver.Context driver(int node) {
        requireSocketBuffers(SOCKET_BUFFER);
        return new MediaDriver.Context()
                .aeronDirectoryName(layout.storage("driver", node).toString())
                .threadingMode(ThreadingMode.SHARED)
                .sharedIdleStrategy(idle())
                .mtuLength(CONTROL_MTU)
                .ipcMtuLength(CONTROL_MTU)
                .socketRcvbufLength(SOCKET_BUFFER)
                .socketSndbufLength(SOCKET_BUFFER)
                .initialWindowLength(SOCKET_BUFFER / 2);
    }

    private IdleStrategy idle() {
        return new BackoffIdleStrategy(0, 1, parkNanos(), parkNanos());
    }

    /** Long parks make large batches, and short ones a low latency. */
    private long parkNanos() {
        return load.open() ? 50_000 : 1_000_000;
    }

    @Override
    public Client connect(LongConsumer confirmed) {
        MediaDriver driver = MediaDriver.launch(driver(Layout.REPLICAS));
        AeronCluster cluster = AeronCluster.connect(new AeronCluster.Context()
                .aeronDirectoryName(driver.aeronDirectoryName())
                .messageTimeoutNs(TimeUnit.SECONDS.toNanos(30))
                .ingressChannel("aeron:udp?mtu=" + mtu)
                .ingressEndpoints(IntStream.range(0, Layout.REPLICAS)
                        .mapToObj(replica -> replica + "=" + layout.endpoint(replica, INGRESS))
                        .collect(joining(",")))
                .egressChannel(ANY_PORT + "|mtu=" + mtu)
                .egressListener((_, _, reply, offset, _, _) -> confirmed.accept(reply.getLong(offset))));
        var request = new UnsafeBuffer(ByteBuffer.allocateDirect(Load.PAYLOAD_BYTES));
        return new Client() {
            @Override
            public boolean offer(long stamp) {
                request.putLong(0, stamp);
                return cluster.offer(request, 0, request.capacity()) > 0;
            }

            @Override
            public void await(long deadline) {
                int replies = 0;
                for (int polled = cluster.pollEgress(); polled > 0; polled = cluster.pollEgress()) {
                    replies += polled;
                }
                if (replies == 0) {
                    LockSupport.parkNanos(Math.clamp(deadline - System.nanoTime(), 1, parkNanos()));
                }
            }
        };
    }

    private static final class Counter implements ClusteredService {
        private final IdleStrategy idle;
        private final UnsafeBuffer reply = new UnsafeBuffer(ByteBuffer.allocateDirect(2 * Long.BYTES));
        private long count;

        Counter(IdleStrategy idle) {
            this.idle = idle;
        }

        @Override
        public void onSessionMessage(
                ClientSession session, long time, DirectBuffer request, int offset, int length, Header header) {
            reply.putLong(0, request.getLong(offset));
            reply.putLong(Long.BYTES, ++count);
            idle.reset();
            while (mustWait(session.offer(reply, 0, reply.capacity()))) {
                idle.idle();
            }
        }

        private static boolean mustWait(long result) {
            return result == Publication.BACK_PRESSURED || result == Publication.ADMIN_ACTION;
        }

        @Override
        public void onStart(Cluster cluster, Image snapshot) {}

        @Override
        public void onSessionOpen(ClientSession session, long time) {}

        @Override
        public void onSessionClose(ClientSession session, long time, CloseReason reason) {}

        @Override
        public void onTimerEvent(long id, long time) {}

        @Override
        public void onTakeSnapshot(ExclusivePublication snapshot) {}

        @Override
        public void onRoleChange(Cluster.Role role) {}

        @Override
        public void onTerminate(Cluster cluster) {}
    }
}
