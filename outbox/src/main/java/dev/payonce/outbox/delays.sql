select * from current_delays()
