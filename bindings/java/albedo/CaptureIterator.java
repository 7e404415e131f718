package albedo;

import java.util.Iterator;
import java.util.NoSuchElementException;

/** Waits in short stretches, so that it sees an interrupt. */
final class CaptureIterator implements Iterator<Capture> {
    private final CaptureStream stream;

    CaptureIterator(CaptureStream stream) {
        this.stream = stream;
    }

    @Override
    public boolean hasNext() {
        do {
            Jobs.throwIfInterrupted();
        } while (!stream.ready(Jobs.GLANCE_MS / 1000.0));
        return stream.hasNext();
    }

    @Override
    public Capture next() {
        if (!hasNext()) {
            throw new NoSuchElementException("the stream has ended");
        }
        return stream.next();
    }
}
