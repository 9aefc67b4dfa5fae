package dev.payonce.simulator;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The faults in force, oldest first. */
final class Faults {
    private final Map<String, Fault> faults = new LinkedHashMap<>();
    private long lastNumber;

    Fault add(Fault.Spec spec) {
        var fault = new Fault("fault_" + ++lastNumber, spec);
        faults.put(fault.id, fault);
        return fault;
    }

    Fault get(String id) {
        var fault = faults.get(id);
        if (fault == null) {
            throw ApiError.missing("id", id).raise();
        }
        return fault;
    }

    @Nullable
    Fault fire(StripeRequest call, RequestSubject subject) {
        for (var fault : faults.values()) {
            if (fault.fire(call, subject)) {
                return fault;
            }
        }
        return null;
    }

    void delete(String id) {
        var fault = get(id);
        faults.remove(id);
        fault.delete();
    }

    void deleteAll() {
        List.copyOf(faults.keySet()).forEach(this::delete);
    }
}
