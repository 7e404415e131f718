package albedo;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** Long native calls that tell their progress and stop on an interrupt. */
final class Jobs {
    /** How long a wait may overlook an interrupt. */
    static final long GLANCE_MS = 50;

    private Jobs() {}

    /** The thread stays interrupted. */
    static void throwIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new AlbedoException.Cancelled("the thread was interrupted");
        }
    }

    static <T> T watch(Function<Monitor, T> job, DoubleConsumer progress) {
        return watch(job, progress, new Monitor(), () -> {});
    }

    /** Runs the job on another thread, and {@code progress} on this one. An exception here ends the job. */
    static <T> T watch(Function<Monitor, T> job, DoubleConsumer progress, Monitor monitor, Runnable cancel) {
        throwIfInterrupted();
        CompletableFuture<T> outcome =
            CompletableFuture.supplyAsync(() -> job.apply(monitor), work -> new Thread(work, "albedo job").start());
        try {
            while (!endsSoon(outcome)) {
                throwIfInterrupted();
                progress.accept(monitor.share());
            }
            T result = resultOf(outcome);
            progress.accept(1);
            return result;
        } finally {
            while (!outcome.isDone()) {
                monitor.cancel();
                cancel.run();
                endsSoon(outcome);
            }
        }
    }

    private static boolean endsSoon(CompletableFuture<?> outcome) {
        return outcome.handle((result, error) -> true)
            .completeOnTimeout(false, GLANCE_MS, TimeUnit.MILLISECONDS)
            .join();
    }

    private static <T> T resultOf(CompletableFuture<T> outcome) {
        try {
            return outcome.join();
        } catch (CompletionException wrapped) {
            if (wrapped.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw (Error) wrapped.getCause();
        }
    }
}
