-- The first release could set an instrument's timer later than the deadline of a pending reservation.

-- +goose Up

update instrument set due_at = pending.deadline
from (select instrument, min(deadline) as deadline from reservation where state = 'pending' group by instrument) pending
where slug = pending.instrument and due_at > pending.deadline;
