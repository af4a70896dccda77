package dev.faultline.benchmarks.peers;

import com.alipay.remoting.rpc.RpcServer;
import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.RaftGroupService;
import com.alipay.sofa.jraft.RouteTable;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.CliOptions;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.rpc.RaftRpcServerFactory;
import com.alipay.sofa.jraft.rpc.RpcContext;
import com.alipay.sofa.jraft.rpc.RpcProcessor;
import com.alipay.sofa.jraft.rpc.RpcRequests.GetFileResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.ReadIndexResponse;
import com.alipay.sofa.jraft.rpc.impl.BoltRpcServer;
import com.alipay.sofa.jraft.rpc.impl.cli.CliClientServiceImpl;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.ByteString;
import dev.faultline.benchmarks.Load;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * SOFAJRaft on Bolt, with its own log in RocksDB. Requests and replies travel in two of its protobuf messages that have
 * the right fields, since other classes would go through Hessian, which is slower.
 */
record JRaftCounter(Layout layout) implements PeerSystem {
    private static final String GROUP = "counter";
    private static final int TIMEOUT_MS = 60_000;
    private static final int ELECTION_TIMEOUT_MS = 5_000;
    private static final int MOST_ATTEMPTS = 300;

    @Override
    public void serve(int replica) {
        var options = new NodeOptions();
        options.setInitialConf(members());
        options.setFsm(new Counter());
        options.setElectionTimeoutMs(ELECTION_TIMEOUT_MS);
        options.setLogUri(layout.storage("log", replica).toString());
        options.setRaftMetaUri(layout.storage("meta", replica).toString());
        options.getRaftOptions().setSync(false);
        options.getRaftOptions().setApplyBatch(256);
        options.getRaftOptions().setReplicatorPipeline(true);
        // Its factory's server would listen on every interface.
        var server = new BoltRpcServer(new RpcServer(Layout.HOST, layout.port(replica, 0), true));
        RaftRpcServerFactory.addRaftRequestProcessors(server);
        server.registerProcessor(
                new Increments(new RaftGroupService(GROUP, id(replica), options, server).start(false)));
        server.init(null);
    }

    private Configuration members() {
        return new Configuration(
                IntStream.range(0, Layout.REPLICAS).mapToObj(this::id).toList());
    }

    private PeerId id(int replica) {
        return new PeerId(Layout.HOST, layout.port(replica, 0));
    }

    @Override
    public Client connect(LongConsumer confirmed) throws InterruptedException {
        var service = new CliClientServiceImpl();
        service.init(new CliOptions());
        Endpoint leader = awaitLeader(service);
        Thread sender = Thread.currentThread();
        ByteBuffer payload = ByteBuffer.allocate(Load.PAYLOAD_BYTES);
        return new Client() {
            @Override
            public boolean offer(long stamp) {
                var request = GetFileResponse.newBuilder()
                        .setEof(false)
                        .setData(ByteString.copyFrom(payload.putLong(0, stamp).array()))
                        .build();
                try {
                    service.getRpcClient().invokeAsync(leader, request, this::onReply, TIMEOUT_MS);
                    return true;
                } catch (RemotingException _) {
                    // Bolt refuses a request while its socket's buffer is full.
                    return false;
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }

            private void onReply(Object reply, Throwable error) {
                if (reply instanceof ReadIndexResponse answer && answer.getSuccess()) {
                    confirmed.accept(answer.getIndex());
                    LockSupport.unpark(sender);
                } else {
                    PeerMain.fail(new IllegalStateException("a request failed: " + reply, error));
                }
            }

            @Override
            public void await(long deadline) {
                LockSupport.parkNanos(deadline - System.nanoTime());
            }
        };
    }

    private Endpoint awaitLeader(CliClientServiceImpl service) throws InterruptedException {
        RouteTable routes = RouteTable.getInstance();
        routes.updateConfiguration(GROUP, members());
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            try {
                if (routes.refreshLeader(service, GROUP, TIMEOUT_MS).isOk()) {
                    return routes.selectLeader(GROUP).getEndpoint();
                }
            } catch (TimeoutException e) {
                throw new IllegalStateException(e);
            }
            Thread.sleep(200);
        }
        throw new IllegalStateException("no leader was elected");
    }

    private record Increments(Node node) implements RpcProcessor<GetFileResponse> {
        @Override
        public void handleRequest(RpcContext context, GetFileResponse request) {
            ByteBuffer payload = ByteBuffer.wrap(request.getData().toByteArray());
            var reply = ReadIndexResponse.newBuilder().setIndex(payload.getLong(0));
            node.apply(new Task(
                    payload,
                    status ->
                            context.sendResponse(reply.setSuccess(status.isOk()).build())));
        }

        @Override
        public String interest() {
            return GetFileResponse.class.getName();
        }

        /** Applying a task only queues it, so it needs no other thread. */
        @Override
        public Executor executor() {
            return Runnable::run;
        }
    }

    private static final class Counter extends StateMachineAdapter {
        @SuppressWarnings("UnusedVariable") // It is the replicated state.
        private long count;

        @Override
        public void onApply(Iterator entries) {
            for (; entries.hasNext(); entries.next()) {
                count++;
                if (entries.done() != null) {
                    entries.done().run(Status.OK());
                }
            }
        }
    }
}
