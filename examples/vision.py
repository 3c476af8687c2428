"""Ask about a picture. Set LEMONADE_MODEL to use another vision model.

python examples/vision.py screenshot.png ["QUESTION"]
"""

import os
import sys

from health_agent import Agent, AgentConfig, HealthAgentError

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    picture, *words = sys.argv[1:]
    model = os.environ.get("LEMONADE_MODEL", "Qwen3-VL-4B-Instruct-GGUF")
    try:
        with Agent(AgentConfig(model_id=model, max_steps=3)) as agent:
            result = agent.process_query(" ".join(words) or "Describe this.", images=[picture])
    except HealthAgentError as error:
        sys.exit(str(error))
    sys.exit(result.status != "completed")
