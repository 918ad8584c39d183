-- What a reservation must record when the facility interrupts its use.

-- +goose Up

alter table reservation
    -- True for the rest of a reservation whose lease was ended by taking the instrument out of service.
    -- It costs no fee, and is not counted as a booking: the used part, a row of its own, is.
    add column is_interrupted boolean not null default false,
    -- The end that it had before an outage shortened it, which removing the outage restores.
    add column end_before_outage timestamptz,
    -- When its owner last chose new time for it in a broken bundle. Parts that ended earlier waive no fee.
    add column bundle_waiver_ended_at timestamptz;
