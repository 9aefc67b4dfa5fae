package dev.payonce.bench.host;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the operating system knows. CPU time and memory come from {@code /proc}, so only Linux reports them. */
public final class Machine {
    public static final boolean HAS_PROC = Files.exists(Path.of("/proc/self/stat"));

    private static final Duration TICK = Duration.ofMillis(10);

    /** The place of utime in a stat file, counted from after the name. Then come stime, cutime and cstime. */
    private static final int USER_TIME = 11;

    private Machine() {}

    public static String describe() {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return "%d cores (%s), %.1f GB, %s; JDK %s"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        field("cpuinfo", "model name").orElse(System.getProperty("os.arch")),
                        memory / 0x1p30,
                        System.getProperty("os.name"),
                        Runtime.version());
    }

    public static Duration cpu(ProcessHandle process) {
        return times(process, 2);
    }

    /** With its children, also those that have ended, such as autovacuum workers. */
    public static Duration cpuWithChildren(ProcessHandle process) {
        return process.children().map(Machine::cpu).reduce(times(process, 4), Duration::plus);
    }

    public static double peakMegabytes(long pid) {
        return megabytes(pid, "VmHWM");
    }

    public static double residentMegabytes(long pid) {
        return megabytes(pid, "VmRSS");
    }

    /** Zero for a process that has ended. */
    private static double megabytes(long pid, String name) {
        return Long.parseLong(field(pid + "/status", name).orElse("0").replace(" kB", "")) / 1024.0;
    }

    private static Duration times(ProcessHandle process, int fields) {
        return TICK.multipliedBy(lines(process.pid() + "/stat").stream()
                .flatMap(stat ->
                        Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)))
                .skip(USER_TIME)
                .limit(fields)
                .mapToLong(Long::parseLong)
                .sum());
    }

    private static Optional<String> field(String file, String name) {
        return lines(file).stream()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst();
    }

    private static List<String> lines(String file) {
        try {
            return Files.readAllLines(Path.of("/proc", file));
        } catch (IOException goneOrNotLinux) {
            return List.of();
        }
    }
}
