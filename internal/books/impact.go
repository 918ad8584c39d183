package books

import (
	"fmt"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
)

func formatLineCount(count int) string {
	if count == 1 {
		return "1 line"
	}
	return fmt.Sprintf("%d lines", count)
}

// buildCloseImpact describes closing month, given the totals of the open months up to it.
func (s *sitting) buildCloseImpact(month Month, totals []MonthTotal) precondition.Impact {
	var descriptions []string
	for _, total := range totals {
		descriptions = append(descriptions, fmt.Sprintf("%s is frozen with %s and a total of %s.",
			total.Month.Name(), formatLineCount(total.LineCount), s.formatAmount(total.Amount)))
	}
	descriptions = append(descriptions, fmt.Sprintf(
		"Closing %s and every month before it cannot be undone. Later corrections become new lines in the first open month.",
		month.Name()))
	return precondition.NewImpact("Close "+month.Name()+"?", "Close the month", descriptions...)
}

func (s *sitting) buildMoveImpact(person id.Who, project billing.Project, lines []Charge) precondition.Impact {
	var total billing.Money
	for _, line := range lines {
		total = total.Plus(line.Amount)
	}
	return precondition.NewImpact("Move these lines?", "Move the lines",
		fmt.Sprintf("“%s” pays %s for %s of %s, who is told.",
			project.Name, s.formatAmount(total), formatLineCount(len(lines)), person.Name))
}

func (s *sitting) buildEndRateImpact(instrumentName string, rate billing.Rate) precondition.Impact {
	subject := "the rate of " + instrumentName
	consequence := "Use that begins from now on is free, except where another rate applies."
	if rate.Group != billing.Everyone {
		subject = fmt.Sprintf("the %s rate of %s", rate.Group, instrumentName)
		consequence = "Use that begins from now on has everyone’s rate, or is free if there is none."
	}
	if !rate.Start.Before(s.Clock.Now) {
		return precondition.NewImpact("Remove "+subject+"?", "Remove the rate", "It has not begun, and never will.")
	}
	return precondition.NewImpact("End "+subject+"?", "End the rate", consequence+" Past charges stay as they are.")
}

func (s *sitting) buildReplacePriceImpact(old, replacement Price) precondition.Impact {
	return precondition.NewImpact("Change the price of “"+old.Name+"”?", "Change the price",
		fmt.Sprintf("It is on the list already, and changes from %s (%s) to %s (%s).",
			s.formatAmount(old.Amount), old.Unit, s.formatAmount(replacement.Amount), replacement.Unit))
}

func (s *sitting) buildRemovePriceImpact(price Price) precondition.Impact {
	return precondition.NewImpact("Remove “"+price.Name+"” from the price list?", "Remove the item",
		fmt.Sprintf("Staff can no longer charge it at %s (%s). Past charges stay as they are.",
			s.formatAmount(price.Amount), price.Unit))
}

// buildSetGroupImpact has an effect only if it replaces a group that staff have set before.
func buildSetGroupImpact(payer Payer, group billing.Group) precondition.Impact {
	var descriptions []string
	if payer.Group != billing.Internal && payer.Group != group {
		descriptions = append(descriptions, fmt.Sprintf("It changes from %s to %s.", payer.Group, group))
	}
	return precondition.NewImpact("Change the price group of "+payer.Name+"?", "Change the group", descriptions...)
}
