"""The Activity block, with its input queues, changeovers and blocked output."""
