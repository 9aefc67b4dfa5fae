package dev.payonce.rig;

/** A program that a {@link Host} has launched. It keeps its ports and settings when it is launched again. */
public interface Service {
    /** Launches it unless it is running, and does not wait for it. */
    void launch();

    void awaitReady();

    /** Lets it finish its work, as at a deploy. */
    void stop();

    /** Ends it in the quickest way, at the end of a run. */
    void discard();
}
