package dev.qanat.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Leads to a test's database server, and at a given text stops forwarding. It keeps both sockets open, whatever the ends do. */
final class StallingRelay implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("//([\\w.]+):(\\d+)");

    private final ServerSocket listening = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> stalled = new CompletableFuture<>();
    private final String url;
    private volatile String trigger;
    private volatile boolean everyConnection;
    private volatile boolean down;

    StallingRelay(String url) throws IOException {
        Matcher server = ADDRESS.matcher(url);
        this.url = server.replaceFirst("//127.0.0.1:" + listening.getLocalPort());
        server.find(0);
        background(() -> {
            while (true) {
                Socket near = listening.accept();
                sockets.add(near);
                if (!down) {
                    Socket far = new Socket(server.group(1), Integer.parseInt(server.group(2)));
                    sockets.add(far);
                    AtomicBoolean stuck = new AtomicBoolean();
                    background(() -> copy(near, far, stuck));
                    background(() -> copy(far, near, stuck));
                }
            }
        });
    }

    /** The address that it was made for, through the relay. */
    String url() {
        return url;
    }

    /** Stalls the first connection that carries this text, either way. */
    void stallAt(String text) {
        trigger = text;
    }

    /** The same, and with it all others, and any new ones until {@link #recover}. */
    void stallAllAt(String text) {
        everyConnection = true;
        trigger = text;
    }

    void stallAll() {
        down = true;
    }

    void awaitStall() {
        stalled.orTimeout(90, TimeUnit.SECONDS).join();
    }

    /** Lets new connections through. Those that have stalled stay so. */
    void recover() {
        down = false;
    }

    private boolean copy(Socket from, Socket to, AtomicBoolean stuck) throws IOException {
        to.setTcpNoDelay(true);
        byte[] bytes = new byte[1 << 16];
        for (int length = from.getInputStream().read(bytes);
                length >= 0;
                length = from.getInputStream().read(bytes)) {
            String wanted = trigger;
            if (wanted != null && new String(bytes, 0, length, ISO_8859_1).contains(wanted)) {
                trigger = null;
                down = everyConnection;
                stuck.set(true);
                stalled.complete(true);
            }
            if (down || stuck.get()) {
                stuck.set(true);
                return false;
            }
            to.getOutputStream().write(bytes, 0, length);
        }
        if (!down && !stuck.get()) {
            to.close();
        }
        return true;
    }

    private static void background(Callable<Boolean> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listening.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
